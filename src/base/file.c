#include "base/file.h"

#include "base/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool file_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *file_link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : str_slice(target, (size_t)length);
}

int file_read(const char *path, size_t limit, struct file_content *out, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || fstat(fd, &out->status) < 0)
        return error_errno(err, "cannot read %s", path_pretty(path));
    if (!S_ISREG(out->status.st_mode))
        return error_set(err, "%s is not a regular file", path_pretty(path));

    /* Files in /proc have a size of 0 whatever they hold, so only reading finds the end. */
    size_t size = (size_t)out->status.st_size;
    size_t capacity = size ? size : limit + 1;
    char *bytes = size > limit ? NULL : pool_alloc(capacity + 1);
    size_t length = 0;
    while (bytes && length < capacity) {
        ssize_t got = read(fd, bytes + length, capacity - length);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return error_errno(err, "cannot read %s", path_pretty(path));
        length += got < 0 ? 0 : (size_t)got;
    }
    if (!bytes || length > limit)
        return error_set(err, "%s is larger than the limit of %zu KiB", path_pretty(path),
                         limit / 1024);
    out->bytes = bytes;
    out->length = length;
    return 0;
}

const char *file_text(const char *path, size_t limit)
{
    struct file_content content;
    struct error ignored;
    return file_read(path, limit, &content, &ignored) < 0 ? NULL : content.bytes;
}

int fd_write_all(int fd, const void *bytes, size_t length)
{
    for (const char *rest = bytes; length > 0;) {
        ssize_t written = write(fd, rest, length);
        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0) {
            rest += written;
            length -= (size_t)written;
        }
    }
    return 0;
}

int file_create(const char *path, const char *text, mode_t mode, struct error *err)
{
    if (file_remove(path, err) < 0)
        return -1;
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0 || fd_write_all(fd, text, strlen(text)) < 0 || close(fd_take(&fd)) < 0)
        return error_errno(err, "cannot write %s", path_pretty(path));
    return 0;
}

/* One name for each target, so that the next writer takes over what a killed one left. */
static const char *draft_of(const char *path)
{
    return path_join(path_parent(path), str_concat(".", path_name(path), ".draft"));
}

/* Opens the draft once no living writer has it. */
static int claim_draft(const char *draft)
{
    for (;;) {
        AUTO_CLOSE int fd = open(draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (fd < 0)
            return -1;
        (void)flock(fd, LOCK_EX);

        struct stat opened;
        struct stat named;
        if (fstat(fd, &opened) < 0)
            return -1;
        bool is_named = lstat(draft, &named) == 0;
        if (!is_named && errno != ENOENT)
            return -1;
        if (is_named && named.st_ino == opened.st_ino)
            return fd_take(&fd);
    }
}

int file_replace(const char *path, const char *text, struct error *err)
{
    const char *draft = draft_of(path);
    AUTO_CLOSE int fd = claim_draft(draft);
    if (fd < 0)
        return error_errno(err, "cannot write %s", path_pretty(path));

    struct stat old;
    if (ftruncate(fd, 0) < 0 || fd_write_all(fd, text, strlen(text)) < 0 ||
        (stat(path, &old) == 0 && fchmod(fd, old.st_mode & 0777) < 0) || fsync(fd) < 0 ||
        rename(draft, path) < 0) {
        error_errno(err, "cannot write %s", path_pretty(path));
        unlink(draft);
        return -1;
    }
    return 0;
}

int file_link(const char *target, const char *path, struct error *err)
{
    if (symlink(target, path) == 0)
        return 0;
    if (errno == EEXIST) {
        if (str_equal(file_link_target(path), target))
            return 0;
        const char *draft = draft_of(path);
        unlink(draft);
        if (symlink(target, draft) == 0 && rename(draft, path) == 0)
            return 0;
    }
    return error_errno(err, "cannot make the link %s", path_pretty(path));
}

int file_remove(const char *path, struct error *err)
{
    if (unlink(path) < 0 && errno != ENOENT)
        return error_errno(err, "cannot remove %s", path_pretty(path));
    return 0;
}
