/* The folders and links that build tools expect and the archives lack. */
#pragma once

#include "store/finish.h"

int layout_complete(struct draft *draft, struct error *err);
