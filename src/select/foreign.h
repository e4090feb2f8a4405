/* Recognises other toolkits, and our own shims, in search paths. */
#pragma once

#include "base/str.h"

/*
 * The toolkit that an include, library or pkg-config folder belongs to, or NULL. Driver folders
 * and prefixes that hold much else, such as /usr or a conda environment, belong to none.
 */
const char *foreign_toolkit_of(const char *folder);

/* The nvcc that comes before the first shims folder on a PATH; NULL for none, or no shims. */
const char *foreign_nvcc_ahead(const char *search_path);

bool foreign_is_shims(const char *folder);

/* A PATH without its shims folders. */
NEVER_NULL const char *foreign_path(const char *search_path);

/* The first program called `tool` on a PATH that is not a shim, or NULL. */
const char *foreign_tool(const char *tool, const char *search_path);
