#include "ops/conda.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "host/complaint.h"
#include "select/roots.h"
#include "store/stage.h"

#if defined(__aarch64__)
#define CONDA_PLATFORM "linux-aarch64"
#define CONDA_TRIPLET "aarch64-conda-linux-gnu"
#elif defined(__powerpc64__)
#define CONDA_PLATFORM "linux-ppc64le"
#define CONDA_TRIPLET "powerpc64le-conda-linux-gnu"
#else
#define CONDA_PLATFORM "linux-64"
#define CONDA_TRIPLET "x86_64-conda-linux-gnu"
#endif

/* An old C library, so that old toolkits accept its headers and the results run anywhere. */
#define SYSROOT "sysroot_" CONDA_PLATFORM "=2.28"

#define COMPLETE_MARK ".cudaenv-complete"

const char *conda_find(const struct context *context)
{
    static const char *const names[] = { "micromamba", "mamba", "conda" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = process_find(names[i], context->base.value[VAR_PATH]);
        if (path)
            return path;
    }
    /* Their shell set-up often defines only a function, and one of these. */
    static const char *const settings[] = { "MAMBA_EXE", "CONDA_EXE" };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *path = env_setting(settings[i]);
        if (path && file_is_program(path))
            return path;
    }
    return NULL;
}

/* Not --quiet, under which mamba keeps its errors to itself too. */
static int create(const char *conda, const char *folder, unsigned major, struct error *err)
{
    const char *const argv[] = {
        conda,
        "create",
        "--yes",
        "--prefix",
        folder,
        "--override-channels",
        "--channel",
        "conda-forge",
        /* The plainer `gxx` only adds short names, and lacks the GCC 7 that CUDA 10.0 needs. */
        str_format("gxx_impl_" CONDA_PLATFORM "=%u", major),
        (SYSROOT),
        NULL,
    };
    struct process_result result;
    if (folder_remove(folder, err) < 0 || folder_make(path_parent(folder), err) < 0 ||
        process_run(argv, NULL, &result, err) < 0)
        return -1;
    if (result.status == 0)
        return file_create(path_join(folder, COMPLETE_MARK), "", 0666, err);

    (void)folder_remove(folder, err);
    return error_set(err, "%s could not get GCC %u: %s", path_name(conda), major,
                     complaint_in(result.output));
}

int conda_get_gcc(const char *conda, const char *root, unsigned major,
                  const struct reporter *reporter, struct compiler *out, struct error *err)
{
    /* conda writes the folder's path into its files, so this one cannot be staged and renamed. */
    const char *name = str_format("conda-gcc-%u", major);
    const char *folder = path_join(root, ROOT_HOSTS, name);
    AUTO(stage_close) struct stage turn = { 0 };
    if (stage_open(root, name, reporter, &turn, err) < 0)
        return -1;

    if (!file_exists(path_join(folder, COMPLETE_MARK))) {
        reporter->note(
            str_format("Getting GCC %u from conda-forge with %s", major, path_name(conda)));
        if (create(conda, folder, major, err) < 0)
            return -1;
    }
    const char *tools = path_join(folder, "bin", CONDA_TRIPLET "-");
    if (compiler_probe(str_concat(tools, "gcc"), str_concat(tools, "g++"), out))
        return 0;

    /* The next try starts afresh. */
    if (file_remove(path_join(folder, COMPLETE_MARK), err) < 0)
        return -1;
    return error_set(err, "the GCC in %s does not run", path_pretty(folder));
}
