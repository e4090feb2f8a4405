#include "cli/setting.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/output.h"
#include "ops/fitness.h"
#include "ops/toolchain.h"
#include "select/roots.h"
#include "store/stage.h"

int setting_read_edit(const struct invocation *call, struct pin_edit *out, struct error *err)
{
    *out = (struct pin_edit){ 0 };
    if (!option_given(call, "unset"))
        return command_words(call, 0, &out->set, err);

    LIST_EACH (argument, &call->arguments) {
        size_t key = word_key(*argument);
        if (key == PRODUCT_CUDA || key == WORD_COUNT) {
            error_as(err, ERROR_USAGE, "`%s` is not a word that can be taken out", *argument);
            return error_hint(err, "give --unset a name such as `cudnn` or `gcc`, or nothing to "
                                   "unset it all");
        }
        out->unset[key] = true;
    }
    return 0;
}

int setting_check(const struct invocation *call, const struct words *words, struct error *err)
{
    if (choice_check(words, err) < 0) {
        if (!words->value[PRODUCT_CUDA]) {
            error_set(err, "no toolkit is selected for these words to go with");
            error_hint(err, "name one too, as in `cudaenv %s 12.4 %s`", call->command->name,
                       words_text(words, " "));
        }
        err->kind = ERROR_USAGE;
        return -1;
    }
    const char *gcc = words->value[WORD_GCC];
    struct version release = version_of(words->value[PRODUCT_CUDA]);
    if (gcc && release.count > 1 && toolchain_check(&release, gcc, err) < 0)
        return -1;
    command_adopt_gcc(call, words);
    return 0;
}

int setting_save(const struct invocation *call, const struct pin *pin, struct error *err)
{
    if (pin_save(pin, err) < 0)
        return -1;
    LIST_EACH (word, &pin->disabled)
        output_note("`%s` in %s was not valid there, and is now a comment", *word,
                    path_pretty(pin->path));

    /* Without a shim, a pin that is not installed yet would fall through to the system's nvcc. */
    struct error ignored;
    if (!file_exists(path_join(call->context.root, ROOT_SHIMS, "nvcc")))
        (void)stage_recover(call->context.root, &ignored);
    return 0;
}

int setting_show(const char *file, struct error *err)
{
    struct words words;
    if (choice_read(file, &words, err) < 0)
        return -1;
    output_line("%s", words_text(&words, "\n"));
    return 0;
}

void setting_announce(const struct invocation *call, const struct selection *selection,
                      const char *where)
{
    struct strlist titles = { 0 };
    EACH_PRODUCT (product)
        if (selection->prefix[product].path)
            strlist_push(&titles, prefix_title(&selection->prefix[product]));
    output_note("Using %s %s", titles.count ? strlist_join(&titles, " with ") : "the system's CUDA",
                where);
    if (!selection_is_system(selection))
        fitness_warn(&selection->prefix[PRODUCT_CUDA].release, &selection->choice,
                     &output_reporter);

    struct context next = call->context;
    next.inherited.value[VAR_PIN] = NULL;
    struct choice winner;
    struct error fault;
    if (!selection->choice.file || choice_find(&next, &winner, &fault) < 0 ||
        (winner.file && file_same(winner.file, selection->choice.file)))
        return;
    error_set(&fault, "right here, `%s` goes before it (%s)", words_text(&winner.words, " "),
              choice_origin(&winner));
    if (winner.source == SOURCE_VARIABLE)
        error_hint(&fault, "run `cudaenv shell --unset`");
    output_warning(&fault);
}
