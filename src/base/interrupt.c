#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught;

static void note_signal(int number)
{
    caught = number;
}

void interrupt_catch(void)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        /* Without SA_RESTART, so that a wait for a lock ends. nohup's choice stands. */
        struct sigaction action = { .sa_handler = note_signal };
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
}

bool interrupt_pending(void)
{
    return caught != 0;
}

int interrupt_check(struct error *err)
{
    if (!interrupt_pending())
        return 0;
    error_as(err, ERROR_INTERRUPTED, "interrupted");
    return error_hint(err, "run the same command again to continue");
}

void interrupt_resume(void)
{
    if (interrupt_pending()) {
        (void)signal(caught, SIG_DFL);
        (void)raise(caught);
    }
}
