#include "hook.h"

#include "base/path.h"
#include "base/process.h"
#include "select/activation.h"
#include "select/foreign.h"
#include "select/roots.h"
#include "select/shell.h"

/* Moves nothing that is fine where it is, so that reading the rc file again changes nothing. */
static const char *starting_path(const struct context *context)
{
    const char *path = context->base.value[VAR_PATH];
    struct strlist folders = str_split(path, ':');
    const char *prefix = path_parent(path_parent(path_parent(path_absolute(process_started_as()))));
    const char *bin = path_join(prefix, "bin");
    if (!strlist_has(&folders, bin))
        strlist_insert(&folders, 0, bin);

    bool is_shadowed = foreign_nvcc_ahead(path);
    for (size_t i = context->roots.count; i-- > 0;) {
        const char *shims = path_join(context->roots.items[i], ROOT_SHIMS);
        while (is_shadowed && strlist_has(&folders, shims))
            strlist_remove(&folders, strlist_find(&folders, shims));
        if (!strlist_has(&folders, shims))
            strlist_insert(&folders, 0, shims);
    }
    return strlist_join(&folders, ":");
}

int hook_update(const char *shell, bool is_start, const char **code, struct error *err)
{
    struct context context;
    if (context_load(&context, err) < 0)
        return is_start ? -1 : 0;
    struct env current = context.inherited;
    if (is_start)
        context.base.value[VAR_PATH] = starting_path(&context);
    /* The parent's pin is this shell's own, and following it would never deactivate. */
    context.inherited.value[VAR_PIN] = NULL;

    struct selection selection;
    struct plan plan;
    struct text fault = { 0 };
    if (selection_find(&context, &selection, err) == 0) {
        plan = plan_make(&context, &selection, 0);
    } else {
        plan = plan_for_fault(&context, &selection.choice);
        text_add_number(&fault, str_hash(err->message), 16);
        LIST_PUSH(&plan, (struct step){ VAR_FAULT, STEP_SET, fault.bytes });
    }

    struct env wanted = activation_apply(&context.base, &plan);
    *code = shell_changes(shell, &current, &wanted);
    return fault.bytes && !str_equal(fault.bytes, current.value[VAR_FAULT]) ? -1 : 0;
}
