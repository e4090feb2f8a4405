#include "select/python.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "select/words.h"

enum {
    VERSION_FILE_LIMIT = 4096
};

static void add_if_known(struct strlist *prefixes, const char *prefix)
{
    if (prefix)
        strlist_push_unique(prefixes, prefix);
}

struct strlist python_active_environments(void)
{
    struct strlist active = { 0 };
    add_if_known(&active, env_setting("VIRTUAL_ENV"));
    add_if_known(&active, env_setting("CONDA_PREFIX"));
    return active;
}

/* The Python that pyenv's shim would run here. */
static const char *pyenv_prefix(const struct context *context, const char *pyenv)
{
    const char *names = env_setting("PYENV_VERSION");
    if (!names) {
        const char *file = context_nearest(context, ".python-version", file_exists);
        names = file_text(file ? file : path_join(pyenv, "version"), VERSION_FILE_LIMIT);
    }
    if (!names)
        return NULL;
    words_next(&names);
    const char *name = str_slice(names, strcspn(names, ":" STR_SPACE));

    /* "3.11" means an installed 3.11.x; nearly always there is one. */
    const char *versions = path_join(pyenv, "versions");
    struct strlist installed = folder_names(versions);
    if (!strlist_has(&installed, name))
        LIST_EACH (full, &installed)
            if (str_starts(*full, str_concat(name, ".")))
                return path_join(versions, *full);
    return path_join(versions, name);
}

static const char *prefix_on_path(const struct context *context)
{
    const char *python = process_find("python3", context->base.value[VAR_PATH]);
    if (!python)
        return NULL;
    const char *folder = path_parent(python);
    const char *prefix = path_parent(folder);
    return str_equal(path_name(folder), "shims") ? pyenv_prefix(context, prefix) : prefix;
}

struct strlist python_prefixes(const struct context *context)
{
    struct strlist prefixes = python_active_environments();
    bool has_active = prefixes.count > 0;
    const char *home = env_setting("HOME");

    add_if_known(&prefixes, context_nearest(context, ".venv", file_exists));
    add_if_known(&prefixes, home ? path_join(home, ".local") : NULL);
    if (!has_active) {
        /* Debian's own Python keeps what pip installs below /usr/local. */
        const char *prefix = prefix_on_path(context);
        if (str_equal(prefix, "/usr"))
            add_if_known(&prefixes, "/usr/local");
        add_if_known(&prefixes, prefix);
    }
    return prefixes;
}

static struct strlist sites_among(const char *lib, const struct strlist *names)
{
    static const char *const kinds[] = { "site-packages", "dist-packages" };
    struct strlist sites = { 0 };
    LIST_EACH (name, names) {
        for (size_t i = 0; str_starts(*name, "python3") && i < COUNT_OF(kinds); i++) {
            const char *site = path_join(lib, *name, kinds[i]);
            if (file_exists(site))
                strlist_push(&sites, site);
        }
    }
    strlist_sort(&sites);
    return sites;
}

struct strlist python_sites(const char *prefix)
{
    const char *lib = path_join(prefix, "lib");
    struct strlist names = folder_names(lib);
    return sites_among(lib, &names);
}

static bool site_has_cuda(const char *site)
{
    const char *wheels = path_join(site, "nvidia");
    struct strlist names = folder_names(wheels);
    LIST_EACH (name, &names)
        if (file_exists(path_join(wheels, *name, "lib")))
            return true;
    return file_exists(path_join(site, "torch/lib/libtorch_cuda.so"));
}

static bool prefix_has_cuda(const char *prefix)
{
    const char *lib = path_join(prefix, "lib");
    struct strlist names = folder_names(lib);
    LIST_EACH (name, &names)
        if ((str_starts(*name, "libcudart.so") || str_starts(*name, "libcublas.so") ||
             str_starts(*name, "libcudnn.so")) &&
            file_exists(path_join(prefix, "conda-meta")))
            return true;

    struct strlist sites = sites_among(lib, &names);
    LIST_EACH (site, &sites)
        if (site_has_cuda(*site))
            return true;
    return false;
}

const char *python_with_cuda(const struct context *context)
{
    struct strlist prefixes = python_prefixes(context);
    LIST_EACH (prefix, &prefixes)
        if (prefix_has_cuda(*prefix))
            return *prefix;
    return NULL;
}
