#include "ops/modules.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/modulefile.h"

/* Has a folder for each toolkit. Its dot hides it until that toolkit is loaded. */
#define CHILDREN ".cudaenv"

enum { MODULE_LIMIT = 1024 * 1024 };

struct writer {
    const struct context *context;
    const struct reporter *reporter;
    const char *folder;
    struct prefixes installed;
    struct strlist paths; /* of the files that belong there now */
    struct strlist names;
};

static bool is_ours(const char *path)
{
    const char *text = file_text(path, MODULE_LIMIT);
    const char *name = path_join(path_name(path_parent(path)), path_name(path));
    return text && str_starts(text, modulefile_header(name));
}

static int save(struct writer *writer, const char *folder, const struct module *module,
                struct error *err)
{
    const char *path = path_join(folder, module->name);
    if (strlist_has(&writer->paths, path))
        return 0;
    strlist_push(&writer->paths, path);
    if (file_exists(path) && !is_ours(path)) {
        error_set(err, "%s was not written by cudaenv, and stays as it is", path_pretty(path));
        writer->reporter->warning(err);
        return 0;
    }

    const char *names = module->name;
    for (const struct module *parent = module->parent; parent; parent = parent->parent)
        names = str_concat(parent->name, " ", names);
    strlist_push(&writer->names, names);
    if (folder_make(path_parent(path), err) < 0)
        return -1;
    return file_replace(path, modulefile_text(writer->context, module), err);
}

/*
 * LD_LIBRARY_PATH has a module of its own. No module can know which Python will be activated
 * after it, and one that brings its own CUDA fails to start with ours ahead.
 */
static int save_loader(struct writer *writer, const char *folder, const struct module *parent,
                       struct error *err)
{
    struct module module = {
        .name = str_concat(path_parent(parent->name), "-libs/", path_name(parent->name)),
        .title = str_concat(parent->title, " on LD_LIBRARY_PATH"),
        .word = word_text(WORD_LD_PATH, "on"),
        .selection = parent->selection,
        .parent = parent,
    };
    module.selection.choice.words.value[WORD_LD_PATH] = "on";
    return save(writer, folder, &module, err);
}

static int module_of(const struct writer *writer, const struct prefix *prefix,
                     const struct module *parent, struct module *out, struct error *err)
{
    struct choice choice = { .source = SOURCE_ARGUMENTS };
    if (parent)
        choice = parent->selection.choice;
    choice.words.value[prefix->product] = prefix_word(prefix);
    choice.words.value[WORD_LD_PATH] = "off";
    *out = (struct module){ .name = path_join(products[prefix->product].name, prefix_word(prefix)),
                            .title = prefix_title(prefix),
                            .word = word_text(prefix->product, prefix_word(prefix)),
                            .parent = parent };
    return selection_resolve(writer->context, &choice, &out->selection, err);
}

static int save_toolkit(struct writer *writer, const struct prefix *toolkit, struct error *err)
{
    struct module top;
    /* A linked toolkit may be gone, which is no reason to leave out the others. */
    if (module_of(writer, toolkit, NULL, &top, err) < 0) {
        writer->reporter->warning(err);
        return 0;
    }
    top.children = path_join(writer->folder, CHILDREN, toolkit->name);
    if (save(writer, writer->folder, &top, err) < 0 ||
        save_loader(writer, top.children, &top, err) < 0)
        return -1;

    LIST_EACH (addon, &writer->installed) {
        struct module module;
        if (addon->product == PRODUCT_CUDA || !version_matches(&toolkit->release, &addon->variant))
            continue;
        if (module_of(writer, addon, &top, &module, err) < 0 ||
            save(writer, top.children, &module, err) < 0 ||
            save_loader(writer, top.children, &module, err) < 0)
            return -1;
    }
    return 0;
}

static int remove_stale(const struct writer *writer, const char *name, struct error *err)
{
    const char *top = path_join(writer->folder, name);
    struct folder_entries entries = { 0 };
    if (file_is_folder(top) && folder_walk(top, &entries, err) < 0)
        return -1;
    for (size_t i = entries.count; i-- > 0;) {
        const struct folder_entry *entry = &entries.items[i];
        /* A link, such as `default`, is the administrator's. */
        if (!S_ISREG(entry->status.st_mode) || strlist_has(&writer->paths, entry->path) ||
            !is_ours(entry->path))
            continue;
        if (file_remove(entry->path, err) < 0)
            return -1;
        const char *folder = path_parent(entry->path);
        while (!str_equal(folder, writer->folder) && rmdir(folder) == 0)
            folder = path_parent(folder);
    }
    return 0;
}

int modules_write(const struct context *context, const char *folder,
                  const struct reporter *reporter, struct strlist *names, struct error *err)
{
    if (modulefile_check_path(folder, err) < 0)
        return -1;
    LIST_EACH (root, &context->roots)
        if (file_exists(*root) && modulefile_check_path(*root, err) < 0)
            return -1;

    struct writer writer = { .context = context,
                             .reporter = reporter,
                             .folder = folder,
                             .installed = prefix_list(&context->roots) };
    LIST_EACH (prefix, &writer.installed)
        if (prefix->product == PRODUCT_CUDA && save_toolkit(&writer, prefix, err) < 0)
            return -1;
    *names = writer.names;
    if (remove_stale(&writer, products[PRODUCT_CUDA].name, err) < 0)
        return -1;
    return remove_stale(&writer, CHILDREN, err);
}
