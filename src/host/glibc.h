/* The C library that host compilers build against. */
#pragma once

#include "select/version.h"

/* No parts on a system with another C library. */
struct version glibc_version(void);

/* As `uname -m` prints it. */
NEVER_NULL const char *glibc_machine(void);
