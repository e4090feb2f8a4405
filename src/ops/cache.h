/* The root's cache of manifests and unfinished downloads. */
#pragma once

#include "base/error.h"

/* The space that it takes on disk. */
int cache_size(const char *root, uint64_t *out, struct error *err);

/* Removes all that no running install has locked, and what killed ones left in staging. */
int cache_clean(const char *root, struct error *err);
