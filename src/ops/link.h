/* Adopts toolkits that something else installed, as prefixes of links. They are never written to.
 */
#pragma once

#include "base/report.h"
#include "select/context.h"

/* `name` may be NULL for the toolkit's release. Linking the same folder again renews the link. */
int link_toolkit(const struct context *context, const char *folder, const char *name,
                 const struct reporter *reporter, struct error *err);

/* Links those in the usual places that no root has yet. One that fails is a warning. */
int link_scan(const struct context *context, const struct reporter *reporter, struct error *err);
