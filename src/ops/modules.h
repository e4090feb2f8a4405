/* The environment plan as Tcl modulefiles, which Lmod and Environment Modules both read. */
#pragma once

#include "base/report.h"
#include "select/context.h"

/* Gives the modules' names. Files in the folder that cudaenv did not write are never touched. */
int modules_write(const struct context *context, const char *folder,
                  const struct reporter *reporter, struct strlist *names, struct error *err);
