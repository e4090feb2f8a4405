#include "host/builds.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/choice.h"

#include <dirent.h>

enum {
    DEEPEST = 3,
    MOST_FOLDERS = 150, /* at each depth */
    MOST_TOP_NAMES = 10000,
    MOST_NAMES = 200, /* read from a folder below the top */
    LARGEST_FILE = 8 * 1024 * 1024,
};

#define CACHE_KEYS                                                                               \
    "CMAKE_CUDA_COMPILER CUDAToolkit_BIN_DIR CUDAToolkit_NVCC_EXECUTABLE CUDA_TOOLKIT_ROOT_DIR " \
    "CUDA_NVCC_EXECUTABLE CUDA_CUDART CUDA_CUDART_LIBRARY"

static void remember(struct build *build, const char *path)
{
    if (path && *path == '/')
        strlist_push_unique(&build->remembered, path);
}

/* What lies between `start` and the next of `ends`, or NULL. */
static const char *text_between(const char *text, const char *start, const char *ends)
{
    const char *found = text ? strstr(text, start) : NULL;
    return found ? str_slice(found + strlen(start), strcspn(found + strlen(start), ends)) : NULL;
}

static bool read_cmake(struct build *build)
{
    const char *cache = file_text(path_join(build->folder, "CMakeCache.txt"), LARGEST_FILE);
    if (!cache)
        return false;
    struct strlist keys = str_fields(CACHE_KEYS, " ");
    LIST_EACH (key, &keys) {
        const char *entry = text_between(cache, str_concat("\n", *key, ":"), "\r\n");
        remember(build, text_between(entry, "=", ""));
    }
    /* When the compiler is a shim, only this file tells which toolkit was behind it. */
    const char *records = path_join(build->folder, "CMakeFiles");
    struct strlist names = folder_names(records);
    LIST_EACH (name, &names) {
        if (!str_only(*name, STR_DIGITS "."))
            continue;
        const char *path = path_join(records, *name, "CMakeCUDACompiler.cmake");
        remember(build, text_between(file_text(path, LARGEST_FILE),
                                     "set(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT \"", "\""));
    }
    return true;
}

static bool read_extension(struct build *build)
{
    const char *rules = file_text(path_join(build->folder, "build.ninja"), LARGEST_FILE);
    build->kind = BUILD_EXTENSION;
    remember(build, text_between(rules, "\nnvcc = ", "\r\n"));
    return rules != NULL;
}

static bool is_elsewhere(const char *folder)
{
    return file_exists(path_join(folder, PIN_NAME)) ||
           file_exists(path_join(folder, "pyvenv.cfg")) ||
           file_exists(path_join(folder, "conda-meta"));
}

/* Reads only the start of a large folder, and asks nothing about its plain files. */
static void add_children(const char *folder, size_t most, struct strlist *children)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return;
    const struct dirent *entry = NULL;
    for (size_t i = 0; i < most && (entry = readdir(stream)); i++)
        if (entry->d_type != DT_REG && entry->d_name[0] != '.')
            strlist_push(children, path_join(folder, entry->d_name));
    closedir(stream);
}

/* Folders that are named like a build go first, so that the limit does not cut them off. */
static int by_promise(const void *a, const void *b)
{
    const char *left = *(const char *const *)a;
    const char *right = *(const char *const *)b;
    int order = !strcasestr(left, "build") - !strcasestr(right, "build");
    return order ? order : strcmp(left, right);
}

struct builds builds_below(const char *top)
{
    struct builds builds = { 0 };
    struct strlist level = { 0 };
    strlist_push(&level, top);
    for (unsigned depth = 0; depth <= DEEPEST; depth++) {
        struct strlist next = { 0 };
        for (size_t i = 0; i < level.count && i < MOST_FOLDERS; i++) {
            struct build build = { .folder = level.items[i] };
            if (depth > 0 && is_elsewhere(build.folder))
                continue;
            bool is_build = read_cmake(&build) || read_extension(&build);
            if (build.remembered.count > 0)
                LIST_PUSH(&builds, build);
            if (depth < DEEPEST && (depth == 0 || !is_build))
                add_children(build.folder, depth ? MOST_NAMES : MOST_TOP_NAMES, &next);
        }
        LIST_SORT(&next, by_promise);
        level = next;
    }
    return builds;
}

const char *builds_extension_cache(void)
{
    const char *chosen = env_setting("TORCH_EXTENSIONS_DIR");
    const char *caches = env_setting("XDG_CACHE_HOME");
    const char *home = env_setting("HOME");
    if (chosen)
        return path_absolute(chosen);
    if (caches)
        return path_join(caches, "torch_extensions");
    return home ? path_join(home, ".cache/torch_extensions") : NULL;
}
