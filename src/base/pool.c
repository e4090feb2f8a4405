#include "base/pool.h"

#include <pthread.h>
#include <stdalign.h>
#include <string.h>

/* The sanitized build gives each allocation its own block, so that overruns show. */
#ifdef POOL_SEPARATE_BLOCKS
enum {
    BLOCK_SIZE = 1
};
#else
enum {
    BLOCK_SIZE = 64 * 1024
};
#endif

enum {
    FIRST_CAPACITY = 8
};

struct block {
    struct block *older;
    alignas(max_align_t) char bytes[];
};

/* A shim fits in the first block and so never asks the kernel for memory. */
static alignas(max_align_t) char first_block[BLOCK_SIZE];
static char *next_free = first_block;
static size_t room = sizeof first_block;
static struct block *newest;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static char *add_block(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block)
        abort();
    block->older = newest;
    newest = block;
    return block->bytes;
}

void *pool_alloc(size_t size)
{
    if (size > SIZE_MAX / 2)
        abort();

    char *memory = NULL;
    pthread_mutex_lock(&mutex);
    if (size > BLOCK_SIZE / 4) {
        memory = add_block(size);
    } else {
        size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
        if (size >= room) {
            next_free = add_block(BLOCK_SIZE);
            room = BLOCK_SIZE;
        }
        memory = next_free;
        next_free += size;
        room -= size;
    }
    pthread_mutex_unlock(&mutex);
    return memory;
}

void pool_reset(void)
{
    while (newest) {
        struct block *older = newest->older;
        free(newest);
        newest = older;
    }
    room = 0;
}

void *pool_grow(void *items, size_t count, size_t size)
{
    /* The capacity is implied: the next power of two, and at least FIRST_CAPACITY. */
    if (!items)
        return pool_alloc(FIRST_CAPACITY * size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    return memcpy(pool_alloc(2 * count * size), items, count * size);
}

void pool_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
