/*
 * The small program. Under a tool's name it runs that tool from the selected toolkit; under its
 * own it serves the prompt hook. It links libc alone, because both happen all the time.
 */
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "hook.h"
#include "launch.h"
#include "select/roots.h"
#include "select/shell.h"

enum { EXIT_USAGE = 2, EXIT_NOTHING_TO_RUN = 127 };

enum { TRIES = 3 };

static int fail(const struct error *err, int status)
{
    const char *text = error_text(err, "cudaenv: error");
    (void)fd_write_all(STDERR_FILENO, text, strlen(text));
    return status;
}

/* cudaenv-shim SHELL [start] */
static int serve_hook(int argc, char **argv)
{
    struct error err;
    bool is_start = argc == 3 && str_equal(argv[2], "start");
    if (argc != 2 + is_start || !str_among(argv[1], SHELL_NAMES)) {
        error_set(&err, "this program serves cudaenv's shims and shell hooks");
        error_hint(&err, "run `cudaenv help`");
        return fail(&err, EXIT_USAGE);
    }

    const char *code = "";
    int status = hook_update(argv[1], is_start, &code, &err);
    if (fd_write_all(STDOUT_FILENO, code, strlen(code)) < 0)
        return EXIT_FAILURE;
    return status < 0 ? fail(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *name = path_name(process_started_as());
    if (argc < 1 || str_equal(name, path_name(SHIM_PROGRAM)))
        return serve_hook(argc, argv);

    struct error err;
    /* A toolkit that goes or is swapped in mid-call looks for a moment as if it lacked the tool. */
    int tries = 0;
    do
        launch(name, (const char **)argv, &err);
    while (err.kind == ERROR_MISSING && ++tries < TRIES);
    return fail(&err, EXIT_NOTHING_TO_RUN);
}
