#include "ops/finding.h"

void finding_add(struct findings *findings, enum severity severity, const char *check,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(format, arguments);
    va_end(arguments);
    LIST_PUSH(findings, (struct finding){ severity, check, message, NULL });
}

void finding_fix(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    findings->items[findings->count - 1].fix = str_vformat(format, arguments);
    va_end(arguments);
}

const char *finding_switch(const struct choice *choice, const char *words)
{
    if (!choice)
        return str_concat("cudaenv install ", words);
    if (choice->source == SOURCE_VARIABLE)
        return str_format("cudaenv install %s && cudaenv shell %s", words, words);
    return str_format("cudaenv local %s%s && cudaenv install",
                      choice->source == SOURCE_PYTHON ? "--env " : "", words);
}
