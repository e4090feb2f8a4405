/* Whether this machine's driver and GPUs can run what a toolkit builds. */
#pragma once

#include "base/report.h"
#include "ops/finding.h"
#include "select/version.h"

/*
 * Adds the findings about the driver and each GPU. `release` has no parts when there is no
 * toolkit to compare with. `choice` is where it came from.
 */
void fitness_check(const struct version *release, const struct choice *choice,
                   struct findings *findings);

/* Reports the warnings and faults among them. A machine with no GPU has none. */
void fitness_warn(const struct version *release, const struct choice *choice,
                  const struct reporter *reporter);
