/* GCC from conda-forge, for a user without root. */
#pragma once

#include "base/report.h"
#include "host/compiler.h"
#include "select/context.h"

/* The path of micromamba, mamba or conda, or NULL. */
const char *conda_find(const struct context *context);

/* Installs it in an environment of its own in the root's `hosts` folder. */
int conda_get_gcc(const char *conda, const char *root, unsigned major,
                  const struct reporter *reporter, struct compiler *out, struct error *err);
