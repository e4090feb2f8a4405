#include "ops/assemble.h"

#include "base/folder.h"
#include "base/path.h"
#include "fetch/server.h"
#include "store/finish.h"
#include "store/tree.h"

static const char *part_folder(const struct assembly *assembly, const struct package *package)
{
    return path_join(assembly->stage.folder, str_concat("part-", package->component));
}

/* Any failure, such as a file system with no hard links, only means a download. */
static bool keep_component(const struct assembly *assembly, const struct install_request *request,
                           const struct package *package)
{
    if (assembly->old.count == 0 || !task_has(assembly->task, request, package))
        return false;
    LIST_EACH (difference, &assembly->differences)
        if (request->force && str_equal(difference->component, package->component))
            return false;

    const char *folder = part_folder(assembly, package);
    struct error ignored;
    LIST_EACH (file, &assembly->old)
        if (str_equal(file->component, package->component) &&
            tree_share(assembly->task->prefix.path, folder, file->path, &ignored) < 0)
            return false;
    return true;
}

int assembly_begin(struct assembly *assembly, const struct install_request *request,
                   struct acquisitions *downloads, struct error *err)
{
    const struct task *task = assembly->task;
    const char *old = task->prefix.path;
    struct error damage;
    if (task->receipt.components.count == 0 || inventory_load(old, &assembly->old, &damage) < 0)
        assembly->old = (struct inventory){ 0 };
    else if (inventory_compare(old, &assembly->old, !request->force, &assembly->differences, err) <
             0)
        return -1;

    LIST_EACH (package, &task->packages) {
        if (keep_component(assembly, request, package))
            continue;
        const char *folder = part_folder(assembly, package);
        if (folder_remove(folder, err) < 0)
            return -1;
        LIST_PUSH(downloads, (struct acquisition){ .package = package, .folder = folder });
    }
    return 0;
}

static const struct acquisition *download_of(const struct acquisitions *downloads,
                                             const struct package *package)
{
    LIST_EACH (download, downloads)
        if (download->package == package)
            return download;
    return NULL;
}

static void record_kept(const struct assembly *assembly, const char *component, struct draft *draft)
{
    const struct receipt *old = &assembly->task->receipt;
    LIST_PUSH(&draft->receipt.components, *receipt_component(old, component));
    LIST_EACH (file, &assembly->old) {
        if (!str_equal(file->component, component))
            continue;
        LIST_PUSH(&draft->known, *file);
        LIST_EACH (change, &old->changes) {
            const char *what = str_after(*change, file->path);
            if (what && *what == ':')
                strlist_push_unique(&draft->receipt.changes, *change);
        }
    }
}

static void record_downloaded(const struct acquisition *download,
                              const struct install_request *request, struct draft *draft)
{
    const struct package *package = download->package;
    LIST_PUSH(&draft->receipt.components,
              (struct receipt_component){ package->component, package->title, package->version,
                                          download->sha256, !request->no_static });
    LIST_EACH (file, &download->unpacked.files)
        LIST_PUSH(&draft->known, (struct inventory_file){ .path = file->path,
                                                          .component = package->component,
                                                          .crc = file->crc });
    LIST_EACH (link, &download->unpacked.left_out)
        finish_note(draft, *link, "left out, a link that leads out of the prefix");
    if (download->unpacked.left_out.count) {
        struct error fault;
        error_set(&fault, "%s has links that lead out of its folder; they were left out, %s first",
                  package->component, download->unpacked.left_out.items[0]);
        request->reporter->warning(&fault);
    }
}

/* People copy their own files into a toolkit. Only a repair drops them. */
static int keep_added_files(const struct assembly *assembly, struct error *err)
{
    LIST_EACH (difference, &assembly->differences)
        if (difference->kind == DIFFERENCE_ADDED &&
            tree_share(assembly->task->prefix.path, assembly->stage.tree, difference->path, err) <
                0)
            return -1;
    return 0;
}

int assembly_finish(struct assembly *assembly, const struct install_request *request,
                    const struct acquisitions *downloads, struct error *err)
{
    struct task *task = assembly->task;
    struct draft draft = { .tree = assembly->stage.tree, .prefix = task->prefix };
    draft.receipt.platform = task->release.platform;
    draft.receipt.source = request->from ? path_absolute(request->from) : server_shown();
    LIST_EACH (package, &task->release.packages)
        strlist_push(&draft.receipt.offered, package->component);

    LIST_EACH (package, &task->packages) {
        const struct acquisition *download = download_of(downloads, package);
        if (download)
            record_downloaded(download, request, &draft);
        else
            record_kept(assembly, package->component, &draft);
        if (tree_merge(part_folder(assembly, package), draft.tree, err) < 0)
            return -1;
    }

    if (finish_prefix(&draft, err) < 0)
        return -1;
    task->prefix = draft.prefix;
    task->receipt = draft.receipt;
    return request->force ? 0 : keep_added_files(assembly, err);
}
