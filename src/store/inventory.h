/*
 * The list of a prefix's files, with the component that each came from and a checksum.
 *
 * The checksum is CRC-64: it finds damage at the speed of memory. The list lies beside the files,
 * so a stronger hash would stop nobody who can write to them.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* The component of what cudaenv itself adds. */
#define INVENTORY_OURS "-"

struct inventory_file {
    const char *path; /* below the prefix */
    const char *component;
    char kind; /* 'f' a file, 'x' a program, 'l' a symbolic link; 0 until the file was seen */
    uint64_t size;
    uint64_t crc;
};

/* In path order. */
struct inventory {
    LIST_OF(struct inventory_file);
};

enum difference_kind {
    DIFFERENCE_CHANGED,
    DIFFERENCE_MISSING,
    DIFFERENCE_ADDED
};

struct difference {
    enum difference_kind kind;
    const char *path;
    const char *component; /* NULL for an added file */
};

struct differences {
    LIST_OF(struct difference);
};

/*
 * Lists a new tree. `known` has the components and checksums that the unpacker found, in any
 * order, a later one winning; other files, and those among `rewritten`, are read.
 */
int inventory_take(const char *tree, const struct inventory *known, const struct strlist *rewritten,
                   struct inventory *out, struct error *err);

int inventory_save(const char *tree, const struct inventory *inventory, struct error *err);
int inventory_load(const char *prefix, struct inventory *out, struct error *err);

/* In path order. With `is_quick` it compares kinds, sizes and links, and reads no file. */
int inventory_compare(const char *prefix, const struct inventory *inventory, bool is_quick,
                      struct differences *out, struct error *err);
