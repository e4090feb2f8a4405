#include "store/tidy.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/roots.h"

/* Some distributions put these in a toolkit's bin; as shims they would hide the real ones. */
#define NEVER_SHIMS "gcc g++ cc c++ cudaenv cudaenv-shim nvcc.profile cuda-uninstaller"

struct strlist tidy_programs(const char *prefix)
{
    const char *bin = path_join(prefix, "bin");
    struct strlist names = folder_names(bin);
    struct strlist programs = { 0 };
    LIST_EACH (name, &names)
        if (**name != '.' && !str_among(*name, NEVER_SHIMS) &&
            file_is_program(path_join(bin, *name)))
            strlist_push(&programs, *name);
    return programs;
}

int tidy_own_prefix(const char **out, struct error *err)
{
    const char *program = path_of_program();
    if (!program) {
        error_errno(err, "cannot find where cudaenv is installed");
        return error_hint(err, "mount /proc");
    }
    *out = path_parent(path_parent(program));
    if (!file_is_program(path_join(*out, SHIM_PROGRAM))) {
        error_set(err, "%s is missing", path_pretty(path_join(*out, SHIM_PROGRAM)));
        return error_hint(err, "install cudaenv again; bin/cudaenv does not work on its own");
    }
    return 0;
}

static int make_shims(const char *root, const struct strlist *names, struct error *err)
{
    const char *shims = path_join(root, ROOT_SHIMS);
    const char *mark = path_join(shims, SHIMS_MARK);
    const char *own = NULL;
    if (tidy_own_prefix(&own, err) < 0 || folder_make(shims, err) < 0 ||
        (!file_exists(mark) && file_replace(mark, "", err) < 0))
        return -1;

    /* A root's own copy is preferred, and by a relative link, so that the root can move. */
    const char *target = file_is_program(path_join(root, SHIM_PROGRAM))
                             ? path_join("..", SHIM_PROGRAM)
                             : path_join(own, SHIM_PROGRAM);
    LIST_EACH (name, names)
        if (file_link(target, path_join(shims, *name), err) < 0)
            return -1;
    return 0;
}

int tidy_add_shims(const char *root, const char *tree, struct error *err)
{
    struct strlist names = tidy_programs(tree);
    return make_shims(root, &names, err);
}

/* Removes the links in a folder that are not wanted, and leaves all else. */
static int prune_links(const char *folder, const struct strlist *wanted, struct error *err)
{
    struct strlist names = folder_names(folder);
    LIST_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        if (!strlist_has(wanted, *name) && file_link_target(path) && file_remove(path, err) < 0)
            return -1;
    }
    return 0;
}

static int tidy_shims(const char *root, const struct prefixes *all, struct error *err)
{
    /* Even with no toolkit, so that a pin never falls through to the system's nvcc. */
    struct strlist wanted = { 0 };
    strlist_push(&wanted, "nvcc");
    LIST_EACH (prefix, all) {
        struct strlist programs =
            prefix->product == PRODUCT_CUDA ? tidy_programs(prefix->path) : (struct strlist){ 0 };
        LIST_EACH (program, &programs)
            strlist_push_unique(&wanted, *program);
    }
    if (make_shims(root, &wanted, err) < 0)
        return -1;
    return prune_links(path_join(root, ROOT_SHIMS), &wanted, err);
}

static int tidy_series(const char *versions, const struct prefixes *all, struct error *err)
{
    struct strlist wanted = { 0 };
    for (size_t i = all->count; i-- > 0;) {
        const char *series = prefix_series_name(&all->items[i]);
        if (!series || strlist_has(&wanted, series))
            continue;
        strlist_push(&wanted, series);
        if (file_link(all->items[i].name, path_join(versions, series), err) < 0)
            return -1;
    }
    /* The user may have moved a prefix to another disk and left a link to it. */
    struct strlist names = folder_names(versions);
    LIST_EACH (name, &names) {
        const char *target = file_link_target(path_join(versions, *name));
        if (target && strchr(target, '/'))
            strlist_push(&wanted, *name);
    }
    return prune_links(versions, &wanted, err);
}

int tidy_make_forward(const char *tree, const struct prefix *prefix, struct error *err)
{
    static const char *const folders[] = { "lib", "lib64", "targets" };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *target = path_join("..", prefix_series_name(prefix), folders[i]);
        if (file_exists(path_join(prefix->path, folders[i])) &&
            file_link(target, path_join(tree, folders[i]), err) < 0)
            return -1;
    }
    return 0;
}

/* Removes each forwarding folder whose series has gone. */
static int tidy_forwards(const char *versions, struct error *err)
{
    struct strlist names = folder_names(versions);
    LIST_EACH (name, &names) {
        const char *folder = path_join(versions, *name);
        const char *lib = path_join(folder, "lib");
        const char *target = file_link_target(lib);
        if (!target || !str_starts(target, "../") || file_exists(lib) ||
            file_exists(path_join(folder, PREFIX_RECORDS)))
            continue;
        /* `lib` last: it is what marks the folder as ours to remove. */
        if (file_remove(path_join(folder, "lib64"), err) < 0 ||
            file_remove(path_join(folder, "targets"), err) < 0 || folder_remove(folder, err) < 0)
            return -1;
    }
    return 0;
}

int tidy_root(const char *root, struct error *err)
{
    struct strlist roots = { 0 };
    strlist_push(&roots, root);
    struct prefixes all = prefix_list(&roots);
    const char *versions = path_join(root, ROOT_VERSIONS);
    if (tidy_series(versions, &all, err) < 0 || tidy_forwards(versions, err) < 0)
        return -1;
    return tidy_shims(root, &all, err);
}
