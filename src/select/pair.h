/*
 * Where an add-on's libraries lie side by side with a toolkit's.
 *
 * cuDNN and cuTENSOR need cuBLAS, and look for it only in the folder that they were loaded from:
 * a program's RUNPATH does not serve the needs of its libraries. So programs load an add-on from
 * a folder of links to both.
 */
#pragma once

#include "select/prefix.h"
#include "select/roots.h"

/* In the root that holds both, or else in the user's own. */
NEVER_NULL const char *pair_folder(const char *own_root, const struct prefix *addon,
                                   const struct prefix *toolkit);
