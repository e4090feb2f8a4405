/* Keeps the folders that select/pair.h names. */
#pragma once

#include "base/error.h"

/*
 * Gives the user's root a folder for each add-on and toolkit that fit, shared ones included, and
 * removes those that lead nowhere. The caller holds the root's lock.
 */
int pairs_update(const char *root, struct error *err);
