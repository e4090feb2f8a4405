#include "store/linker.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/plan.h"

/* The script finds its folders from its own place, so the root can move. */
extern const char linker_script[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n"
        ".globl linker_script\n"
        "linker_script: .incbin \"src/store/real-ld.sh\"\n"
        ".byte 0\n"
        ".popsection");

int linker_add(struct draft *draft, struct error *err)
{
    const char *folder = path_join(draft->tree, PLAN_LINKER);
    const char *series = prefix_series_name(&draft->prefix);
    const char *text = str_replace(linker_script, "@SERIES@", series ? series : "");
    finish_note(draft, PLAN_LINKER, "added, gives a RUNPATH to what GCC links with this toolkit");
    if (folder_make(folder, err) < 0)
        return -1;
    return file_create(path_join(folder, "real-ld"), text, 0777, err);
}
