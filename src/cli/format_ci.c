/* `env` for programs that read lines of NAME=value. Neither format can unset a variable. */
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/format.h"
#include "cli/output.h"

#include <fcntl.h>

static bool is_written(const struct rendering *rendering, enum variable variable)
{
    if (!rendering->is_shown[variable])
        return false;
    if (rendering->env.value[variable])
        return true;
    if (rendering->context->inherited.value[variable]) {
        struct error fault;
        error_set(&fault, "%s is left over from another selection, and this format cannot unset it",
                  variables[variable].name);
        output_warning(&fault);
    }
    return false;
}

int format_dotenv(const struct rendering *rendering, struct error *err)
{
    struct text lines = { 0 };
    EACH_VARIABLE (variable) {
        /* The file is read in some other environment, of which these two say nothing. */
        if (variable == VAR_UNDO || variable == VAR_PIN || !is_written(rendering, variable))
            continue;
        const char *name = variables[variable].name;
        const char *value = rendering->env.value[variable];
        /* Readers agree on single quotes, and on no escape within them. */
        if (strpbrk(value, "'\\\r\n") || strstr(value, "${")) {
            error_set(err,
                      "the value of %s has a quote, a backslash, a line break or `${`, which "
                      "dotenv readers do not agree on",
                      name);
            return error_hint(err, "use --format sh or --format json");
        }
        bool is_bare = !*value || quote_is_plain(str_replace(value, "=", "-"));
        text_addf(&lines, is_bare ? "%s=%s\n" : "%s='%s'\n", name, value);
    }
    output_text(text_string(&lines));
    return 0;
}

static void add_github_variable(struct text *lines, const char *name, const char *value)
{
    if (!strpbrk(value, "\r\n")) {
        text_addf(lines, "%s=%s\n", name, value);
        return;
    }
    const char *end = "CUDAENV_END";
    while (strstr(value, end))
        end = str_concat(end, "_");
    text_addf(lines, "%s<<%s\n%s\n%s\n", name, end, value, end);
}

static int append(const char *path, const struct text *lines, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || fd_write_all(fd, text_string(lines), lines->length) < 0 ||
        close(fd_take(&fd)) < 0)
        return error_errno(err, "cannot write %s", path_pretty(path));
    return 0;
}

int format_github(const struct rendering *rendering, struct error *err)
{
    const char *env_file = env_setting("GITHUB_ENV");
    const char *path_file = env_setting("GITHUB_PATH");
    if (!env_file || !path_file) {
        error_set(err, "%s is not set", env_file ? "GITHUB_PATH" : "GITHUB_ENV");
        return error_hint(err, "run this in a step of GitHub Actions, or use another --format");
    }

    struct text lines = { 0 };
    EACH_VARIABLE (variable)
        if (variable != VAR_PATH && is_written(rendering, variable))
            add_github_variable(&lines, variables[variable].name, rendering->env.value[variable]);

    /* The runner puts each line ahead of the one before. */
    struct text folders = { 0 };
    for (size_t i = rendering->plan.count; i-- > 0;)
        if (rendering->plan.items[i].variable == VAR_PATH)
            text_addf(&folders, "%s\n", rendering->plan.items[i].value);
    return append(env_file, &lines, err) < 0 ? -1 : append(path_file, &folders, err);
}
