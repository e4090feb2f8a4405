#include "store/pairs.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/pair.h"
#include "select/roots.h"

#include <strings.h>

/* In a pair: links to the two library folders, through which all its other links lead. */
#define ADDON_SIDE ".addon"
#define TOOLKIT_SIDE ".toolkit"

/* A linked toolkit may have had add-ons copied into it, which must not stand in for ours. */
static bool is_of_addon(const char *name)
{
    EACH_ADDON (product) {
        const char *stem = str_concat("lib", products[product].name);
        if (strncasecmp(name, stem, strlen(stem)) == 0)
            return true;
    }
    return false;
}

static int link_side(const char *root, const char *pair, const struct prefix *prefix,
                     struct error *err)
{
    bool is_toolkit = prefix->product == PRODUCT_CUDA;
    const char *side = is_toolkit ? TOOLKIT_SIDE : ADDON_SIDE;
    const char *lib = path_join(prefix->path, "lib");
    const char *target = str_equal(prefix->root, root) ? path_relative(pair, lib) : lib;
    struct strlist names;
    if (folder_list(lib, &names, err) < 0 || file_link(target, path_join(pair, side), err) < 0)
        return -1;
    LIST_EACH (name, &names)
        if (strstr(*name, ".so") && !(is_toolkit && is_of_addon(*name)) &&
            file_link(path_join(side, *name), path_join(pair, *name), err) < 0)
            return -1;
    return 0;
}

static int add_pair(const char *root, const struct prefix *addon, const struct prefix *toolkit,
                    struct error *err)
{
    const char *pair = pair_folder(root, addon, toolkit);
    if (!str_equal(path_parent(pair), path_join(root, ROOT_PAIRS)))
        return 0;
    if (folder_make(pair, err) < 0 || link_side(root, pair, toolkit, err) < 0)
        return -1;
    return link_side(root, pair, addon, err);
}

/* A side that was uninstalled still leads on while it forwards to a newer patch. */
static int prune(const char *pairs, struct error *err)
{
    struct strlist names = folder_names(pairs);
    LIST_EACH (name, &names) {
        const char *pair = path_join(pairs, *name);
        bool is_whole =
            file_exists(path_join(pair, ADDON_SIDE)) && file_exists(path_join(pair, TOOLKIT_SIDE));
        if (!is_whole && folder_remove(pair, err) < 0)
            return -1;
    }
    return 0;
}

int pairs_update(const char *root, struct error *err)
{
    struct strlist roots = { 0 };
    if (roots_find(&roots, err) < 0 || prune(path_join(root, ROOT_PAIRS), err) < 0)
        return -1;
    struct prefixes all = prefix_list(&roots);
    LIST_EACH (addon, &all)
        LIST_EACH (toolkit, &all)
            if (addon->product != PRODUCT_CUDA && toolkit->product == PRODUCT_CUDA &&
                version_matches(&toolkit->release, &addon->variant) &&
                add_pair(root, addon, toolkit, err) < 0)
                return -1;
    return 0;
}
