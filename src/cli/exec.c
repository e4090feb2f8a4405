#include "base/path.h"
#include "base/process.h"
#include "cli/command.h"
#include "cli/output.h"
#include "select/activation.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static int run(const struct invocation *call, struct error *err)
{
    const char *name = call->tail.count ? call->tail.items[0] : NULL;
    struct version version;
    if (!name || (call->arguments.count == 0 && version_parse(name, &version))) {
        error_as(err, ERROR_USAGE, "`cudaenv exec` needs `--` and a command");
        return error_hint(err, "write it like `cudaenv exec 12.4 -- make`");
    }

    struct selection selection;
    if (command_selection(call, 0, &selection, err) < 0)
        return -1;
    struct plan plan = plan_make(&call->context, &selection, PLAN_REAL_BIN);
    struct env env = activation_apply(&call->context.base, &plan);
    env.value[VAR_VERSION] = plan_frozen_words(&call->context, &selection);

    const char *path = strchr(name, '/') ? name : process_find(name, env.value[VAR_PATH]);
    struct strlist argv = call->tail;
    strlist_push(&argv, NULL);
    if (!path) {
        error_as(err, ERROR_MISSING, "there is no `%s` on PATH", name);
        error_hint(err, "check the name; words go before `--`, as in `cudaenv exec 12.4 -- make`");
    } else {
        /* nvcc finds its files from the path that it is called by. */
        const char *toolkit = selection.prefix[PRODUCT_CUDA].path;
        if (toolkit && path_below(path, toolkit))
            argv.items[0] = path;
        process_replace(path, argv.items, env_export(&env), err);
        if (errno == ENOEXEC)
            error_hint(err, "a script needs a first line such as `#!/bin/sh`");
    }
    output_error(err);
    return err->kind == ERROR_MISSING ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

const struct command command_exec = {
    .name = "exec",
    .usage = "[WORDS] -- COMMAND...",
    .summary = "Run a command with a toolkit",
    .description = "Runs the command activated, with no hook. The toolkit's own programs come "
                   "first on PATH, and the selection holds for all that the command starts, in "
                   "any folder. Words with no toolkit extend what is selected.",
    .example = "cudaenv exec -- nvcc --version\ncudaenv exec 11.8 -- make",
    .most = MANY,
    .completion = COMPLETE_INSTALLED,
    .takes_tail = true,
    .run = run,
};
