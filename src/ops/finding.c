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

const char *finding_command(const struct finding *finding)
{
    const char *start = finding->fix ? strchr(finding->fix, '`') : NULL;
    if (!start)
        return NULL;
    /* A backquote within the command's own quotes, as in a path, does not end it. */
    const char *end = ++start;
    for (bool is_quoted = false; *end && (is_quoted || *end != '`'); end++) {
        if (*end == '\\' && !is_quoted && end[1])
            end++;
        else if (*end == '\'')
            is_quoted = !is_quoted;
    }
    return str_slice(start, (size_t)(end - start));
}
