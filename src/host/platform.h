/* This machine as NVIDIA's manifests name it. */
#pragma once

#include "base/common.h"

/* "linux-x86_64", "linux-sbsa" (Arm servers), "linux-aarch64" (Jetson) or "linux-ppc64le". */
NEVER_NULL const char *platform_of_host(void);
