#include "ops/modules.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/plan.h"

#define FAMILY "cuda"
#define HEADER "#%Module1.0\n# Written by `cudaenv modulefiles`, which replaces it.\n"

enum {
    MODULE_LIMIT = 1024 * 1024
};

static const char *tcl_word(const char *value)
{
    struct text word = { 0 };
    text_add(&word, "\"");
    for (; *value; value++) {
        text_add(&word, strchr("\\\"$[]{}", *value) ? "\\" : "");
        text_add_bytes(&word, value, 1);
    }
    text_add(&word, "\"");
    return text_string(&word);
}

static void add_step(struct text *file, const struct step *step)
{
    const struct variable_info *variable = &variables[step->variable];
    const char *value = tcl_word(step->value);
    if (variable->separator == ':')
        text_addf(file, "prepend-path %s %s\n", variable->name, value);
    else if (variable->separator)
        text_addf(file, "prepend-path --delim \"%c\" %s %s\n", variable->separator, variable->name,
                  value);
    else if (step->kind != STEP_OVERRIDE)
        text_addf(file, "pushenv %s %s\n", variable->name, value);
}

static const char *module_text(const struct context *context, const struct selection *selection,
                               const char *title)
{
    struct text file = { 0 };
    text_addf(&file, "%smodule-whatis %s\nconflict " FAMILY "\n", HEADER, tcl_word(title));
    text_addf(&file, "pushenv %s %s\n", variables[VAR_VERSION].name,
              tcl_word(plan_frozen_words(context, selection)));
    /* Backwards, since each prepend goes ahead of the last. */
    struct plan plan = plan_make(context, selection, PLAN_REAL_BIN);
    for (size_t i = plan.count; i-- > 0;)
        add_step(&file, &plan.items[i]);
    return text_string(&file);
}

static bool is_ours(const char *path)
{
    const char *text = file_text(path, MODULE_LIMIT);
    return text && str_starts(text, HEADER);
}

struct writer {
    const struct context *context;
    const char *folder;
    const struct reporter *reporter;
    struct strlist *names;
};

static int write_module(const struct writer *writer, const struct prefix *toolkit,
                        const struct prefix *addon, struct error *err)
{
    struct choice choice = { .source = SOURCE_ARGUMENTS };
    const char *name = path_join(FAMILY, toolkit->name);
    const char *title = prefix_title(toolkit);
    choice.words.value[PRODUCT_CUDA] = toolkit->name;
    choice.words.value[WORD_LD_PATH] = "on";
    if (addon) {
        choice.words.value[addon->product] = prefix_word(addon);
        name = str_concat(name, "-", products[addon->product].name, prefix_word(addon));
        title = str_concat(title, " with ", prefix_title(addon));
    }
    if (strlist_has(writer->names, name))
        return 0;

    const char *path = path_join(writer->folder, name);
    if (file_exists(path) && !is_ours(path)) {
        error_set(err, "%s was not written by cudaenv, and stays as it is", path_pretty(path));
        writer->reporter->warning(err);
        return 0;
    }
    struct selection selection;
    strlist_push(writer->names, name);
    if (selection_resolve(writer->context, &choice, &selection, err) < 0 ||
        folder_make(path_parent(path), err) < 0)
        return -1;
    return file_replace(path, module_text(writer->context, &selection, title), err);
}

static int remove_stale(const struct writer *writer, struct error *err)
{
    struct strlist files = folder_names(path_join(writer->folder, FAMILY));
    LIST_EACH (file, &files) {
        const char *name = path_join(FAMILY, *file);
        const char *path = path_join(writer->folder, name);
        if (!strlist_has(writer->names, name) && is_ours(path) && file_remove(path, err) < 0)
            return -1;
    }
    return 0;
}

int modules_write(const struct context *context, const char *folder,
                  const struct reporter *reporter, struct strlist *names, struct error *err)
{
    *names = (struct strlist){ 0 };
    const struct writer writer = { context, folder, reporter, names };
    struct prefixes all = prefix_list(&context->roots);
    LIST_EACH (toolkit, &all) {
        if (toolkit->product != PRODUCT_CUDA)
            continue;
        if (write_module(&writer, toolkit, NULL, err) < 0)
            return -1;
        LIST_EACH (addon, &all)
            if (addon->product != PRODUCT_CUDA &&
                version_matches(&toolkit->release, &addon->variant) &&
                write_module(&writer, toolkit, addon, err) < 0)
                return -1;
    }
    return remove_stale(&writer, err);
}
