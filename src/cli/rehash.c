#include "cli/command.h"
#include "store/stage.h"

static int run(const struct invocation *call, struct error *err)
{
    return stage_recover(call->context.root, err);
}

const struct command command_rehash = {
    .name = "rehash",
    .summary = "Remake the shims and links",
    .description = "Every install and uninstall does this, so you need it only after changing "
                   "the root by hand or moving cudaenv itself.",
    .example = "cudaenv rehash",
    .changes_disk = true,
    .writes_root = true,
    .run = run,
};
