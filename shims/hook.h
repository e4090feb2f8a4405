/* What the prompt hook does. */
#pragma once

#include "base/error.h"

/*
 * Gives the shell code that makes the environment fit the working folder; it is empty when
 * nothing has changed. A new shell passes `is_start` to get cudaenv and the shims on PATH. A
 * broken selection fails the first time that it is seen, and has code all the same.
 */
int hook_update(const char *shell, bool is_start, const char **code, struct error *err);
