/* A command is one file with one descriptor. Dispatch, help, the manual and completions read it. */
#pragma once

#include "select/selection.h"

enum {
    COMMAND_OPTIONS = 12
};

struct option_spec {
    const char *name;     /* without the dashes */
    const char *argument; /* its name in help; NULL for a switch */
    const char *help;     /* NULL hides the option */
    const char *choices;  /* the only values allowed, with spaces between them; NULL for any */
};

/* What the shell offers for a command's arguments. */
enum completion {
    COMPLETE_NOTHING,
    COMPLETE_INSTALLED,
    COMPLETE_RELEASES,
    COMPLETE_TOOLS,
    COMPLETE_COMMANDS,
    COMPLETE_FOLDERS,
    COMPLETE_CHOICES,
};

struct invocation {
    const struct command *command;
    struct strlist arguments;
    struct strlist tail; /* what follows `--`, for a command that takes it */
    struct strlist options[COMMAND_OPTIONS];
    struct context context;
};

#define MANY SIZE_MAX

struct command {
    const char *name;
    const char *usage;       /* the arguments: "DIR [WORDS]" */
    const char *summary;     /* a short phrase with a capital and no full stop */
    const char *description; /* sentences; help wraps them */
    const char *example;     /* one command a line */
    struct option_spec options[COMMAND_OPTIONS];
    size_t least; /* arguments */
    size_t most;
    const char *choices; /* the only arguments allowed, with spaces between them; NULL for any */
    enum completion completion;
    bool takes_tail;
    bool changes_disk; /* Ctrl-C then sets the flag of base/interrupt.h */
    /* Returns the exit code, or -1 with `err` filled in. */
    int (*run)(const struct invocation *call, struct error *err);
};

bool option_given(const struct invocation *call, const char *name);

/* The last value given, or NULL. */
const char *option_value(const struct invocation *call, const char *name);

/* Every value given, split at commas. */
struct strlist option_values(const struct invocation *call, const char *name);

/* The arguments from index `first` on, as words. A bad one is ERROR_USAGE. */
int command_words(const struct invocation *call, size_t first, struct words *out,
                  struct error *err);

/* The same, through choice_extend. */
int command_choice(const struct invocation *call, size_t first, struct choice *out,
                   struct error *err);

/* The same, through selection_resolve. */
int command_selection(const struct invocation *call, size_t first, struct selection *out,
                      struct error *err);
