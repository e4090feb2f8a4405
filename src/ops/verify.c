#include "ops/verify.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "select/words.h"
#include "store/receipt.h"

const char *verify_repair_command(const struct prefix *prefix)
{
    if (prefix->origin)
        return str_concat("cudaenv link ", quote_sh(prefix->origin), " ", prefix->name);
    const char *word = word_text(prefix->product, prefix_word(prefix));
    if (prefix->product == PRODUCT_CUDA)
        return str_concat("cudaenv install --force ", word);
    return str_concat("cudaenv install --force ", version_text(&prefix->variant), " ", word);
}

int verify_prefix(const struct prefix *prefix, bool is_quick, struct differences *out,
                  struct error *err)
{
    struct receipt receipt;
    struct inventory inventory;
    if (receipt_load(prefix->path, &receipt, err) < 0 ||
        inventory_load(prefix->path, &inventory, err) < 0) {
        error_context(err, "%s is damaged", prefix_title(prefix));
        return error_hint(err, "run `%s`", verify_repair_command(prefix));
    }
    if (inventory_compare(prefix->path, &inventory, is_quick, out, err) < 0)
        return -1;

    /* A linked toolkit's files are not ours to vouch for, but they have to be there. */
    if (prefix->origin && !file_exists(path_join(prefix->path, "bin/nvcc")))
        LIST_PUSH(out, (struct difference){ DIFFERENCE_MISSING, "bin/nvcc", INVENTORY_OURS });
    return 0;
}
