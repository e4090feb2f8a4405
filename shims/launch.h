/* What a shim does. */
#pragma once

#include "base/error.h"

/* Becomes the selected toolkit's `tool`, activated. Returns only on failure. */
int launch(const char *tool, const char **argv, struct error *err);
