#include "ops/toolchain.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "catalog/compilers.h"
#include "host/compiler.h"
#include "ops/conda.h"
#include "select/roots.h"
#include "select/selection.h"

static const char *compiler_name(unsigned major)
{
    return str_format(HOST_COMPILER_PREFIX "%u", major);
}

static const char *choice_name(const struct prefix *toolkit)
{
    return str_concat(HOST_CHOICE_PREFIX, toolkit->name);
}

static int link_compiler(const char *root, const struct compiler *compiler, struct error *err)
{
    const char *folder = path_join(root, ROOT_HOSTS, compiler_name(compiler->major));
    /* g++ comes last: selection takes it as the sign of a whole folder. */
    const char *const links[][2] = {
        { "cc", compiler->cc },
        { "gcc", compiler->cc },
        { "c++", compiler->cxx },
        { "g++", compiler->cxx },
    };
    if (folder_make(folder, err) < 0)
        return -1;
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        const char *target = links[i][1];
        if (path_below(target, root))
            target = path_relative(folder, target);
        if (file_link(target, path_join(folder, links[i][0]), err) < 0)
            return -1;
    }
    return 0;
}

/* Returns 1 when the user's root has that GCC by now, 0 when this machine has none. */
static int adopt(const struct context *context, unsigned major, struct error *err)
{
    const char *folder = selection_host(&context->roots, compiler_name(major));
    if (folder && path_below(folder, context->root))
        return 1;

    struct compiler compiler;
    if (!compiler_find_gcc(major, context->base.value[VAR_PATH], &compiler) &&
        !(folder && compiler_probe(path_join(folder, "gcc"), path_join(folder, "g++"), &compiler)))
        return 0;
    return link_compiler(context->root, &compiler, err) < 0 ? -1 : 1;
}

/* For a GCC that this machine lacks. */
static int obtain(const struct context *context, unsigned major, bool may_download,
                  const struct reporter *reporter, struct error *err)
{
    struct compiler compiler;
    const char *conda = conda_find(context);
    if (conda && may_download) {
        if (conda_get_gcc(conda, context->root, major, reporter, &compiler, err) == 0)
            return link_compiler(context->root, &compiler, err);
        if (err->kind == ERROR_INTERRUPTED)
            return -1;
    } else {
        error_as(err, ERROR_MISSING, "GCC %u is not on this machine", major);
    }

    const char *command = compiler_install_command(major);
    if (conda && !may_download)
        return error_hint(err, "run `%s`, or `cudaenv install` to get it without root", command);
    if (conda)
        return error_hint(err, "run `%s`, then `cudaenv install` again", command);
    return error_hint(err,
                      "run `%s`; without root, put micromamba on PATH; then run `cudaenv "
                      "install` again",
                      command);
}

int toolchain_check(const struct version *release, const char *gcc, struct error *err)
{
    struct gcc_range range = gcc_range_for(release);
    unsigned major = version_of(gcc).part[0];
    if (major >= range.min && (!range.max || major <= range.max))
        return 0;
    error_set(err, "GCC %u is too %s for CUDA %s", major, major < range.min ? "old" : "new",
              version_text(release));
    return error_hint(err, "use `gcc=%u`, or leave the choice to cudaenv",
                      range.preferred_max ? range.preferred_max : range.min);
}

int toolchain_provide(const struct context *context, const char *gcc, bool may_download,
                      const struct reporter *reporter, struct error *err)
{
    unsigned major = version_of(gcc).part[0];
    if (selection_host(&context->roots, compiler_name(major)))
        return 0;
    int adopted = adopt(context, major, err);
    if (adopted != 0)
        return adopted < 0 ? -1 : 0;
    return obtain(context, major, may_download, reporter, err);
}

static int record_choice(const struct context *context, const struct prefix *toolkit,
                         unsigned major, struct error *err)
{
    return file_link(compiler_name(major),
                     path_join(context->root, ROOT_HOSTS, choice_name(toolkit)), err);
}

/* Links to where the distribution will put it, so that it is used as soon as it is installed. */
static void expect_later(const struct context *context, const struct prefix *toolkit,
                         unsigned major)
{
    struct compiler expected = { .cc = str_format("/usr/bin/gcc-%u", major),
                                 .cxx = str_format("/usr/bin/g++-%u", major),
                                 .major = major };
    struct error ignored;
    if (link_compiler(context->root, &expected, &ignored) == 0)
        (void)record_choice(context, toolkit, major, &ignored);
}

static bool default_suits(const struct compiler *found, const struct gcc_range *range)
{
    return found->is_clang || (found->major >= range->min &&
                               (!range->preferred_max || found->major <= range->preferred_max));
}

static struct gcc_range range_of(const struct prefix *toolkit)
{
    struct gcc_range range = gcc_range_for(&toolkit->release);
    if (toolkit->gcc_max &&
        (range.preferred_max == range.max || range.preferred_max > toolkit->gcc_max))
        range.preferred_max = toolkit->gcc_max;
    return range;
}

int toolchain_choose(const struct context *context, const struct prefix *toolkit, bool may_download,
                     const struct reporter *reporter, struct error *err)
{
    struct gcc_range range = range_of(toolkit);
    struct compiler found = { 0 };
    if (selection_host(&context->roots, choice_name(toolkit)) || !range.preferred_max ||
        (compiler_default(context->base.value[VAR_PATH], &found) && default_suits(&found, &range)))
        return 0;

    const char *trouble = found.major ? gcc_trouble(&toolkit->release, found.major) : NULL;
    const char *why = !found.major ? "there is no default g++"
                      : trouble    ? str_format("with the default GCC %u, %s", found.major, trouble)
                                   : str_format("it rejects the default GCC %u", found.major);

    unsigned major = range.preferred_max;
    int adopted = 0;
    while (major > 0 && major >= range.min && (adopted = adopt(context, major, err)) == 0)
        major--;
    if (adopted < 0)
        return -1;
    if (adopted == 0) {
        major = range.preferred_max;
        if (obtain(context, major, may_download, reporter, err) < 0) {
            expect_later(context, toolkit, major);
            return error_context(err, "%s needs GCC %u or older, as %s", prefix_title(toolkit),
                                 major, why);
        }
    }
    if (record_choice(context, toolkit, major, err) < 0)
        return -1;
    reporter->note(str_format("%s will use GCC %u, as %s", prefix_title(toolkit), major, why));
    return 1;
}

int toolchain_forget(const struct prefix *toolkit, struct error *err)
{
    return file_remove(path_join(toolkit->root, ROOT_HOSTS, choice_name(toolkit)), err);
}
