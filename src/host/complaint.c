#include "host/complaint.h"

#include "base/str.h"

const char *complaint_in(const char *output)
{
    static const char *const signs[] = { "error", "fatal", "critical", "cannot" };
    struct strlist lines = str_fields(output, "\r\n");
    LIST_EACH (line, &lines)
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (strcasestr(*line, signs[i]))
                return *line + strspn(*line, STR_SPACE);
    return lines.count ? lines.items[lines.count - 1] : "it gave no reason";
}
