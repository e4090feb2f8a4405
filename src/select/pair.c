#include "select/pair.h"

#include "base/path.h"

const char *pair_folder(const char *own_root, const struct prefix *addon,
                        const struct prefix *toolkit)
{
    const char *root = str_equal(addon->root, toolkit->root) ? addon->root : own_root;
    return path_join(root, ROOT_PAIRS, str_concat(addon->name, "+", toolkit->name));
}
