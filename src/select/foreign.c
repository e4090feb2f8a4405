#include "select/foreign.h"

#include "base/file.h"
#include "base/path.h"
#include "select/env.h"
#include "select/roots.h"

/* The folders that lie between a toolkit's top and what a search path names. */
static bool is_inner_folder(const char *name)
{
    return str_among(name, "include cccl lib lib64 stubs pkgconfig pkg-config cmake targets extras "
                           "CUPTI nvvm") ||
           str_ends(name, "-linux");
}

static bool holds_much_else(const char *top)
{
    return str_among(top, "/ /usr /usr/local") || str_equal(top, env_setting("HOME")) ||
           str_ends(top, "/.local") || str_ends(top, "profile") ||
           file_exists(path_join(top, "conda-meta")) || file_exists(path_join(top, "pyvenv.cfg"));
}

const char *foreign_toolkit_of(const char *folder)
{
    if (*folder != '/')
        return NULL;
    const char *top = path_clean(folder);
    while (is_inner_folder(path_name(top)))
        top = path_parent(top);

    /* A container's run-time toolkit has no nvcc, but has the usual name. */
    const char *release = str_after(path_name(top), "cuda-");
    bool has_usual_name =
        str_equal(top, "/usr/local/cuda") || (release && str_only(release, STR_DIGITS "."));
    if (!has_usual_name && !file_exists(path_join(top, "bin/nvcc")))
        return NULL;
    return holds_much_else(top) ? NULL : top;
}

bool foreign_is_shims(const char *folder)
{
    return file_exists(path_join(*folder ? folder : ".", SHIMS_MARK));
}

static bool is_real_program(const char *path)
{
    if (!file_is_program(path))
        return false;
    const char *real = path_real(path);
    return real && !str_ends(real, SHIM_PROGRAM);
}

const char *foreign_nvcc_ahead(const char *search_path)
{
    const char *rival = NULL;
    struct strlist folders = str_fields(search_path, ":");
    LIST_EACH (folder, &folders) {
        if (foreign_is_shims(*folder))
            return rival;
        const char *nvcc = path_join(*folder, "nvcc");
        /* ccache's nvcc is no toolkit: it runs the next one on PATH. */
        if (!rival && !strstr(*folder, "ccache") && is_real_program(nvcc))
            rival = nvcc;
    }
    return NULL;
}

const char *foreign_path(const char *search_path)
{
    struct strlist folders = str_split(search_path, ':');
    struct strlist others = { 0 };
    LIST_EACH (folder, &folders)
        if (!foreign_is_shims(*folder))
            strlist_push(&others, *folder);
    return strlist_join(&others, ":");
}

const char *foreign_tool(const char *tool, const char *search_path)
{
    struct strlist folders = str_fields(search_path, ":");
    LIST_EACH (folder, &folders) {
        const char *path = path_join(*folder, tool);
        if (is_real_program(path))
            return path_absolute(path);
    }
    return NULL;
}
