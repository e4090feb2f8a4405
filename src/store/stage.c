#include "store/stage.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/lock.h"
#include "base/path.h"
#include "select/roots.h"
#include "store/tidy.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>

#define STAGING "staging"
#define LOCKS "locks"
#define TREE "new"
#define DISPLACED "old"
#define OWNED "owned"

/* Held for the moment of a rename and the tidying after it. No prefix can have this name. */
#define ROOT_LOCK "_root"

enum {
    ABANDONED_AFTER_SECONDS = 24 * 60 * 60
};

static int open_lock(const char *root, const char *name, struct error *err)
{
    const char *path = path_join(root, LOCKS, name);
    if (folder_make(path_parent(path), err) == 0) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (fd >= 0)
            return fd;
        error_errno(err, "cannot write %s", path_pretty(path));
    }
    if (errno == EACCES || errno == EROFS || errno == ENOTDIR)
        error_hint(err, "set CUDAENV_ROOT to a folder that you can write to");
    return -1;
}

static int lock_root(const char *root, struct error *err)
{
    AUTO_CLOSE int fd = open_lock(root, ROOT_LOCK, err);
    if (fd < 0)
        return -1;
    return lock_wait(fd) == LOCK_BUSY ? interrupt_check(err) : fd_take(&fd);
}

static uint32_t this_host(void)
{
    struct utsname names;
    return uname(&names) == 0 ? str_hash(names.nodename) : 0;
}

/* A scratch folder is NAME@HOST@PID@RANDOM, which tells whose it is where locks cannot. */
static bool owner_is_gone(const char *folder, const struct strlist *parts)
{
    uint64_t host = 0;
    uint64_t pid = 0;
    struct stat status;
    if (parts->count >= 3 && str_to_number(parts->items[1], &host) && host == this_host() &&
        str_to_number(parts->items[2], &pid))
        return kill((pid_t)pid, 0) < 0 && errno == ESRCH;
    return lstat(folder, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS;
}

static const char *destination(const char *root, const char *name)
{
    return path_join(root, ROOT_VERSIONS, name);
}

/* Returns false when the folder has to stay, as the only copy of a prefix. */
static bool finish_cut_swap(const char *root, const char *name, const char *folder)
{
    const char *tree = path_join(folder, TREE);
    const char *target = destination(root, name);
    return !file_exists(path_join(folder, DISPLACED)) || !file_exists(tree) ||
           rename(tree, target) == 0 || file_exists(target);
}

static void clear_away(const char *root, const char *name, const char *folder)
{
    struct error ignored;
    if (!finish_cut_swap(root, name, folder))
        return;
    /* The marks go first: a tree that is half removed must never be taken for a whole one. */
    const char *displaced = path_join(folder, DISPLACED);
    if (file_remove(path_join(folder, OWNED), &ignored) == 0 &&
        folder_remove(displaced, &ignored) == 0)
        (void)folder_remove(folder, &ignored);
}

/* `held` is a name whose lock this process has, or NULL. */
static void sweep(const char *root, const char *held)
{
    struct strlist names = folder_names(path_join(root, STAGING));
    LIST_EACH (name, &names) {
        const char *folder = path_join(root, STAGING, *name);
        struct strlist parts = str_split(*name, '@');
        const char *owner = parts.items[0];

        struct error ignored;
        bool is_held = str_equal(owner, held);
        AUTO_CLOSE int fd = is_held ? -1 : open_lock(root, owner, &ignored);
        enum lock_result lock = is_held ? LOCK_HELD : fd < 0 ? LOCK_BUSY : lock_try(fd);
        if (lock == LOCK_HELD || (lock == LOCK_UNSUPPORTED && owner_is_gone(folder, &parts)))
            clear_away(root, owner, folder);
    }
}

int stage_open(const char *root, const char *name, const struct reporter *reporter,
               struct stage *out, struct error *err)
{
    *out = (struct stage){ .root = root, .name = name, .lock = open_lock(root, name, err) };
    if (out->lock < 0)
        return -1;

    enum lock_result lock = lock_try(out->lock);
    if (lock == LOCK_BUSY) {
        reporter->note(str_format("Waiting for another cudaenv that is working on %s", name));
        lock = lock_wait(out->lock);
    }
    if (interrupt_check(err) < 0 || folder_make(path_join(root, STAGING), err) < 0 ||
        folder_make(path_join(root, ROOT_VERSIONS), err) < 0)
        return -1;
    sweep(root, lock == LOCK_HELD ? name : NULL);

    char *folder = str_format("%s/" STAGING "/%s@%u@%d@XXXXXX", root, name, this_host(), getpid());
    if (!mkdtemp(folder))
        return error_errno(err, "cannot make a folder in %s", path_pretty(path_parent(folder)));
    out->folder = folder;
    out->tree = path_join(folder, TREE);
    if (file_create(path_join(folder, OWNED), "", 0666, err) < 0)
        return -1;
    return folder_make(out->tree, err);
}

/* Leaves the old prefix, if there was one, in the scratch folder. */
static int swap_in(const struct stage *stage, const char *target)
{
    struct stat old;
    if (lstat(target, &old) < 0) {
        if (rename(stage->tree, target) == 0)
            return 0;
        if (errno != ENOTEMPTY && errno != EEXIST)
            return -1;
    }
    if (renameat2(AT_FDCWD, stage->tree, AT_FDCWD, target, RENAME_EXCHANGE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP)
        return -1;

    /* NFS cannot exchange. If this is cut between the two, finish_cut_swap does the second. */
    if (rename(target, path_join(stage->folder, DISPLACED)) < 0 && errno != ENOENT)
        return -1;
    if (rename(stage->tree, target) == 0)
        return 0;
    /* Without locks, another writer may have put its own whole copy there meanwhile. */
    return errno == ENOTEMPTY || errno == EEXIST ? 0 : -1;
}

static int settle(const char *root, struct error *err)
{
    if (folder_sync(path_join(root, ROOT_VERSIONS), err) < 0)
        return -1;
    return tidy_root(root, err);
}

int stage_publish(const struct stage *stage, struct error *err)
{
    if (folder_sync_tree(stage->tree, err) < 0 || interrupt_check(err) < 0)
        return -1;

    AUTO_CLOSE int lock = lock_root(stage->root, err);
    if (lock < 0 || tidy_add_shims(stage->root, stage->tree, err) < 0)
        return -1;
    if (!file_exists(path_join(stage->folder, OWNED))) {
        error_set(err, "another cudaenv cleared %s, taking it for abandoned",
                  path_pretty(stage->folder));
        return error_hint(err,
                          "locks here do not reach other machines: install from one at a time");
    }
    const char *target = destination(stage->root, stage->name);
    if (swap_in(stage, target) < 0)
        return error_errno(err, "cannot put %s in place", path_pretty(target));
    return settle(stage->root, err);
}

int stage_withdraw(const struct stage *stage, struct error *err)
{
    AUTO_CLOSE int lock = lock_root(stage->root, err);
    if (lock < 0)
        return -1;
    const char *target = destination(stage->root, stage->name);
    if (rename(target, path_join(stage->folder, "removed")) < 0 && errno != ENOENT)
        return error_errno(err, "cannot remove %s", path_pretty(target));
    return settle(stage->root, err);
}

void stage_close(struct stage *stage)
{
    if (stage->folder)
        clear_away(stage->root, stage->name, stage->folder);
    if (stage->root)
        fd_release(&stage->lock);
    *stage = (struct stage){ 0 };
}

int stage_recover(const char *root, struct error *err)
{
    sweep(root, NULL);
    AUTO_CLOSE int lock = lock_root(root, err);
    return lock < 0 ? -1 : tidy_root(root, err);
}
