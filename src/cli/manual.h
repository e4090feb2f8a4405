/* cudaenv(1), from the command table. */
#pragma once

#include "base/common.h"

NEVER_NULL const char *manual_page(void);
