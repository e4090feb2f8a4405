#include "select/choice.h"

#include "base/file.h"
#include "base/path.h"
#include "select/foreign.h"
#include "select/python.h"
#include "select/roots.h"

int choice_check(const struct words *words, struct error *err)
{
    if (!words->value[PRODUCT_CUDA]) {
        error_set(err, "it names no CUDA version");
        return error_hint(err, "put one first, such as `12.4`");
    }
    EACH_PRODUCT (product) {
        if (str_equal(words->value[product], WORD_LATEST)) {
            error_set(err, "`latest` works only in `cudaenv install`");
            return error_hint(err, "name a version; `cudaenv versions` lists yours");
        }
    }
    return 0;
}

static int parse(const char *bytes, size_t length, const char *where, struct words *out,
                 struct error *err)
{
    if (words_parse(bytes, length, out, err) < 0 || choice_check(out, err) < 0)
        return error_context(err, "%s", where);
    return 0;
}

int choice_read(const char *file, struct words *out, struct error *err)
{
    struct file_content content;
    if (file_read(file, PIN_LIMIT, &content, err) < 0)
        return error_hint(err, "make it a small text file that you can read, holding a version "
                               "such as `12.4`");
    return parse(content.bytes, content.length, path_pretty(file), out, err);
}

bool choice_heeds(const char *path)
{
    struct stat pin;
    struct stat folder;
    /* A failing disk or server may hide a pin. Reading it will say so. */
    if (lstat(path, &pin) < 0)
        return errno == EIO || errno == ESTALE;
    return pin.st_uid == geteuid() ||
           (stat(path_parent(path), &folder) == 0 && !(folder.st_mode & S_ISVTX));
}

const char *choice_nearest_pin(const struct context *context)
{
    return context_nearest(context, PIN_NAME, choice_heeds);
}

static const char *first_pin(const struct strlist *folders, const char *name)
{
    LIST_EACH (folder, folders) {
        const char *file = path_join(*folder, name);
        if (choice_heeds(file))
            return file;
    }
    return NULL;
}

const char *choice_global_file(const struct context *context)
{
    return first_pin(&context->roots, ROOT_GLOBAL);
}

static struct choice find_file(const struct context *context)
{
    const char *file = choice_nearest_pin(context);
    if (file)
        return (struct choice){ .source = SOURCE_PIN, .file = file };

    struct strlist environments = python_active_environments();
    file = first_pin(&environments, PIN_NAME);
    if (file)
        return (struct choice){ .source = SOURCE_PYTHON, .file = file };

    file = context->inherited.value[VAR_PIN];
    if (file && choice_heeds(file))
        return (struct choice){ .source = SOURCE_PARENT, .file = file };

    file = choice_global_file(context);
    const char *rival = file ? foreign_nvcc_ahead(context->base.value[VAR_PATH]) : NULL;
    if (file && !rival)
        return (struct choice){ .source = SOURCE_GLOBAL, .file = file };

    return (struct choice){ .words.value[PRODUCT_CUDA] = WORD_SYSTEM,
                            .source = SOURCE_NONE,
                            .rival = rival };
}

int choice_find(const struct context *context, struct choice *out, struct error *err)
{
    const char *text = context->inherited.value[VAR_VERSION];
    if (text && *text) {
        *out = (struct choice){ .source = SOURCE_VARIABLE };
        return parse(text, strlen(text), variables[VAR_VERSION].name, &out->words, err);
    }
    *out = find_file(context);
    return out->file ? choice_read(out->file, &out->words, err) : 0;
}

int choice_extend(const struct context *context, const struct words *given, struct choice *out,
                  struct error *err)
{
    if (given->value[PRODUCT_CUDA]) {
        *out = (struct choice){ .words = *given, .source = SOURCE_ARGUMENTS };
        return 0;
    }
    if (choice_find(context, out, err) < 0)
        return -1;
    words_merge(&out->words, given);
    return 0;
}

const char *choice_origin(const struct choice *choice)
{
    if (choice->file)
        return str_concat("set by ", path_pretty(choice->file));
    if (choice->rival)
        return str_concat(path_pretty(choice->rival), " is ahead of the shims on PATH");
    switch (choice->source) {
    case SOURCE_ARGUMENTS:
        return "given on the command line";
    case SOURCE_VARIABLE:
        return "set by CUDAENV_VERSION";
    default:
        return "no pin and no global choice";
    }
}
