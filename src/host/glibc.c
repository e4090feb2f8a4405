#include "host/glibc.h"

#include "base/str.h"

#include <sys/utsname.h>

struct version glibc_version(void)
{
    char text[64] = "";
    const char *number =
        confstr(_CS_GNU_LIBC_VERSION, text, sizeof text) > 0 ? str_after(text, "glibc ") : NULL;
    return version_of(number ? number : "");
}

const char *glibc_machine(void)
{
    struct utsname system;
    return uname(&system) == 0 ? str_copy(system.machine) : "";
}
