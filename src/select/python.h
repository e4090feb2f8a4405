/* The Python installations in reach of a folder, found without running any. */
#pragma once

#include "select/context.h"

/* The active virtualenv, then the active conda environment. */
struct strlist python_active_environments(void);

/* Their prefixes, the likeliest first. Some may not exist. */
struct strlist python_prefixes(const struct context *context);

/* The package folders of one prefix. */
struct strlist python_sites(const char *prefix);

/*
 * The first prefix in reach that has CUDA libraries of its own, the uv project that is about to
 * get some, or NULL. This runs before every prompt, so it lists no large folder.
 */
const char *python_with_cuda(const struct context *context);
