#include "store/inventory.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "select/prefix.h"
#include "store/checksum.h"

/* A header line, then "KIND COMPONENT SIZE CRC PATH" for each file, the path percent-encoded. */
#define INVENTORY_FILE PREFIX_RECORDS "/files"
#define INVENTORY_HEADER "format 1"

enum {
    FIELD_KIND,
    FIELD_COMPONENT,
    FIELD_SIZE,
    FIELD_CRC,
    FIELD_PATH,
    FIELD_COUNT
};
enum {
    INVENTORY_LIMIT = 256 * 1024 * 1024
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct inventory_file *)a)->path,
                  ((const struct inventory_file *)b)->path);
}

static struct inventory_file *find(const struct inventory *inventory, const char *path)
{
    struct inventory_file key = { .path = path };
    return inventory->count
               ? bsearch(&key, inventory->items, inventory->count, sizeof key, compare_paths)
               : NULL;
}

/* What is on disk now, without the checksums of regular files. */
static int look(const char *prefix, struct inventory *out, struct error *err)
{
    *out = (struct inventory){ 0 };
    struct folder_entries entries;
    if (folder_walk(prefix, &entries, err) < 0)
        return -1;

    LIST_EACH (entry, &entries) {
        mode_t mode = entry->status.st_mode;
        if (S_ISDIR(mode) || path_below(entry->relative, PREFIX_RECORDS))
            continue;
        struct inventory_file file = { .path = entry->relative, .component = INVENTORY_OURS };
        if (S_ISLNK(mode)) {
            const char *target = file_link_target(entry->path);
            if (!target)
                return error_errno(err, "cannot read %s", path_pretty(entry->path));
            file.kind = 'l';
            file.crc = checksum_of_text(target);
        } else {
            file.kind = mode & S_IXUSR ? 'x' : 'f';
            file.size = (uint64_t)entry->status.st_size;
        }
        LIST_PUSH(out, file);
    }
    LIST_SORT(out, compare_paths);
    return 0;
}

static void request_sum(struct checksums *sums, const char *prefix, struct inventory_file *file)
{
    if (file->kind != 'l' && file->size > 0)
        LIST_PUSH(sums, (struct checksum){ path_join(prefix, file->path), file->size, &file->crc });
}

int inventory_take(const char *tree, const struct inventory *known, const struct strlist *rewritten,
                   struct inventory *out, struct error *err)
{
    if (look(tree, out, err) < 0)
        return -1;
    LIST_EACH (old, known) {
        struct inventory_file *file = find(out, old->path);
        if (!file)
            continue;
        file->component = old->component;
        if (file->kind != 'l')
            file->crc = old->crc;
    }

    struct checksums sums = { 0 };
    LIST_EACH (file, out)
        if (str_equal(file->component, INVENTORY_OURS) || strlist_has(rewritten, file->path))
            request_sum(&sums, tree, file);
    return checksum_files(&sums, err);
}

int inventory_save(const char *tree, const struct inventory *inventory, struct error *err)
{
    struct text text = { 0 };
    text_add(&text, INVENTORY_HEADER "\n");
    LIST_EACH (file, inventory)
        text_addf(&text, "%c %s %ju %ju %s\n", file->kind, file->component, (uintmax_t)file->size,
                  (uintmax_t)file->crc, quote_percent(file->path));
    return file_create(path_join(tree, INVENTORY_FILE), text_string(&text), 0666, err);
}

static bool parse_line(const char *line, struct inventory_file *file)
{
    struct strlist fields = str_split(line, ' ');
    if (fields.count != FIELD_COUNT || !str_among(fields.items[FIELD_KIND], "f x l"))
        return false;
    file->kind = *fields.items[FIELD_KIND];
    file->component = fields.items[FIELD_COMPONENT];
    file->path = unquote_percent(fields.items[FIELD_PATH]);
    return file->path && !strstr(str_concat("/", file->path, "/"), "/../") &&
           str_to_number(fields.items[FIELD_SIZE], &file->size) &&
           str_to_number(fields.items[FIELD_CRC], &file->crc);
}

int inventory_load(const char *prefix, struct inventory *out, struct error *err)
{
    *out = (struct inventory){ 0 };
    const char *path = path_join(prefix, INVENTORY_FILE);
    struct file_content content;
    if (file_read(path, INVENTORY_LIMIT, &content, err) < 0)
        return -1;

    struct strlist lines = str_fields(content.bytes, "\n");
    bool is_sound = lines.count > 0 && str_equal(lines.items[0], INVENTORY_HEADER);
    for (size_t i = 1; is_sound && i < lines.count; i++) {
        struct inventory_file file = { 0 };
        is_sound = parse_line(lines.items[i], &file);
        LIST_PUSH(out, file);
    }
    if (!is_sound)
        return error_set(err, "%s is damaged", path_pretty(path));
    LIST_SORT(out, compare_paths);
    return 0;
}

static int compare_differences(const void *a, const void *b)
{
    return strcmp(((const struct difference *)a)->path, ((const struct difference *)b)->path);
}

int inventory_compare(const char *prefix, const struct inventory *inventory, bool is_quick,
                      struct differences *out, struct error *err)
{
    *out = (struct differences){ 0 };
    struct inventory found;
    if (look(prefix, &found, err) < 0)
        return -1;

    struct checksums sums = { 0 };
    LIST_EACH (file, &found) {
        const struct inventory_file *listed = find(inventory, file->path);
        if (!listed)
            LIST_PUSH(out, (struct difference){ DIFFERENCE_ADDED, file->path, NULL });
        else if (is_quick && file->kind != 'l')
            file->crc = listed->crc;
        else if (file->size == listed->size)
            request_sum(&sums, prefix, file);
    }
    if (checksum_files(&sums, err) < 0)
        return -1;

    LIST_EACH (listed, inventory) {
        const struct inventory_file *file = find(&found, listed->path);
        if (file && file->kind == listed->kind && file->size == listed->size &&
            file->crc == listed->crc)
            continue;
        LIST_PUSH(out, (struct difference){ file ? DIFFERENCE_CHANGED : DIFFERENCE_MISSING,
                                            listed->path, listed->component });
    }
    LIST_SORT(out, compare_differences);
    return 0;
}
