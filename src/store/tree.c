#include "store/tree.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <stdio.h>

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int tree_merge(const char *from, const char *to, struct error *err)
{
    struct strlist names;
    if (folder_list(from, &names, err) < 0)
        return -1;

    LIST_EACH (name, &names) {
        const char *source = path_join(from, *name);
        const char *target = path_join(to, *name);
        if (rename(source, target) == 0)
            continue;
        /* Only real folders are entered, so no archive's link can redirect another's files. */
        bool are_folders = errno == ENOTEMPTY || errno == EEXIST;
        if (are_folders && is_real_folder(source) && is_real_folder(target)) {
            if (tree_merge(source, target, err) < 0)
                return -1;
            continue;
        }
        if (errno != EISDIR && errno != ENOTDIR)
            return error_errno(err, "cannot move %s", path_pretty(source));
        if (folder_remove(target, err) < 0)
            return -1;
        if (rename(source, target) < 0)
            return error_errno(err, "cannot move %s", path_pretty(source));
    }
    return 0;
}

int tree_share(const char *from, const char *to, const char *path, struct error *err)
{
    const char *source = path_join(from, path);
    const char *target = path_join(to, path);
    /* Linux links a symbolic link itself, not what it points to. */
    int result = link(source, target);
    if (result < 0 && errno == ENOENT) {
        if (folder_make(path_parent(target), err) < 0)
            return -1;
        result = link(source, target);
    }
    if (result < 0 && errno != EEXIST)
        return error_errno(err, "cannot keep %s", path_pretty(source));
    return 0;
}

int tree_link_entries(const char *tree, const char *source, const char *folder, const char *except,
                      struct error *err)
{
    struct strlist names;
    if (folder_make(path_join(tree, folder), err) < 0 ||
        folder_list(path_join(tree, source), &names, err) < 0)
        return -1;

    const char *way = path_relative(folder, source);
    LIST_EACH (name, &names) {
        const char *path = path_join(tree, folder, *name);
        if (!str_among(*name, except) && symlink(path_join(way, *name), path) < 0 &&
            errno != EEXIST)
            return error_errno(err, "cannot make the link %s", path_pretty(path));
    }
    return 0;
}
