#include "ops/cache.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "select/roots.h"
#include "store/stage.h"

#include <fcntl.h>

enum {
    BLOCK_BYTES = 512
};

int cache_size(const char *root, uint64_t *out, struct error *err)
{
    struct folder_entries entries;
    if (folder_walk(path_join(root, ROOT_CACHE), &entries, err) < 0)
        return -1;
    /* Blocks and not lengths: a download that came in ranges has holes. */
    *out = 0;
    LIST_EACH (entry, &entries)
        if (S_ISREG(entry->status.st_mode))
            *out += (uint64_t)entry->status.st_blocks * BLOCK_BYTES;
    return 0;
}

int cache_clean(const char *root, struct error *err)
{
    struct folder_entries entries;
    if (folder_walk(path_join(root, ROOT_CACHE), &entries, err) < 0)
        return -1;
    LIST_EACH (entry, &entries) {
        if (!S_ISREG(entry->status.st_mode))
            continue;
        AUTO_CLOSE int fd = open(entry->path, O_RDWR | O_CLOEXEC);
        if ((fd < 0 || lock_try(fd) != LOCK_BUSY) && file_remove(entry->path, err) < 0)
            return -1;
    }
    return file_exists(root) ? stage_recover(root, err) : 0;
}
