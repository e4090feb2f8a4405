#include "store/facade.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

/* Finishing makes these, or they are made here as real folders. */
#define OWN_FOLDERS "bin include lib lib64 targets " PREFIX_SEARCH " " PREFIX_RECORDS

/* Links each entry of `from` into the real folder `to`; a name that is there already stays. */
static int link_entries(const char *from, const char *to, const char *except, struct error *err)
{
    struct strlist names;
    if (folder_make(to, err) < 0 || folder_list(from, &names, err) < 0)
        return -1;
    LIST_EACH (name, &names) {
        const char *path = path_join(to, *name);
        if (!str_among(*name, except) && symlink(path_join(from, *name), path) < 0 &&
            errno != EEXIST)
            return error_errno(err, "cannot make the link %s", path_pretty(path));
    }
    return 0;
}

/* Installers put headers and libraries in one or more of these places. */
static struct strlist places_of(const char *origin, const char *kind)
{
    struct strlist places = { 0 };
    struct strlist targets = str_fields(PREFIX_TARGETS, " ");
    LIST_EACH (target, &targets)
        strlist_push(&places, path_join(origin, "targets", *target, kind));
    strlist_push(&places, path_join(origin, str_concat(kind, "64")));
    strlist_push(&places, path_join(origin, kind));
    return places;
}

int facade_make(const struct draft *draft, struct error *err)
{
    const char *origin = draft->prefix.origin;
    /* nvcc takes the folder of the link that it is called by as its home. */
    if (link_entries(origin, draft->tree, OWN_FOLDERS, err) < 0 ||
        link_entries(path_join(origin, "bin"), path_join(draft->tree, "bin"), "gcc g++ cc c++",
                     err) < 0)
        return -1;

    static const char *const kinds[] = { "include", "lib" };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct strlist places = places_of(origin, kinds[i]);
        LIST_EACH (place, &places)
            if (link_entries(*place, path_join(draft->tree, kinds[i]), "", err) < 0)
                return -1;
    }
    return 0;
}
