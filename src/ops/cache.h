/* The root's cache of manifests, unfinished downloads, and files that a repair set aside. */
#pragma once

#include "base/error.h"
#include "select/roots.h"

#define CACHE_DOWNLOADS ROOT_CACHE "/downloads"

/* A folder for each prefix, with the user's own files that a repair took out of it. */
#define CACHE_SET_ASIDE ROOT_CACHE "/set-aside"

/* The space that it takes on disk. */
int cache_size(const char *root, uint64_t *out, struct error *err);

/* The space that one archive's unfinished download takes. */
uint64_t cache_held(const char *root, const char *sha256);

/* Removes all that no running install has locked, and what killed ones left in staging. */
int cache_clean(const char *root, struct error *err);
