#include "select/activation.h"

#include "base/path.h"
#include "select/foreign.h"
#include "select/roots.h"
#include "select/undo.h"

enum {
    SCOPE_OF_DIRENV = 2 /* a bit */
};

/* Tells apart the environments of the tools that save variables and restore them later. */
static uint32_t current_scope(void)
{
    static const char *const names[] = { "VIRTUAL_ENV", "CONDA_PREFIX", "DIRENV_DIR",
                                         "LOADEDMODULES" };
    uint32_t scope = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = env_setting(names[i]);
        if (value)
            scope = (scope * 31 + str_hash(value)) | 1;
    }
    return env_setting("DIRENV_DIR") ? scope | SCOPE_OF_DIRENV : scope & ~(uint32_t)SCOPE_OF_DIRENV;
}

static bool takes_effect(const struct step *step, const char *value, const struct strlist *old)
{
    bool is_set = value && *value;
    if (step->kind == STEP_DEFAULT)
        return variables[step->variable].separator ? !strlist_has(old, step->value) : !is_set;
    return step->kind == STEP_SET || is_set;
}

/* Whether an element of the old value makes way; `list` is the new value so far. */
static bool is_set_aside(const struct edit *edit, const struct strlist *list, const char *element)
{
    if (!variables[edit->variable].separator || strlist_has(&edit->added, element))
        return true;
    switch (edit->variable) {
    case VAR_XLA_FLAGS:
        return str_starts(element, PLAN_XLA_FLAG);
    case VAR_NVCC_APPEND_FLAGS:
    case VAR_PATH: /* the shims are ahead; a virtualenv would save a PATH that lacked the rest */
        return false;
    default:
        return !*element || strlist_has(list, element) || foreign_toolkit_of(element) ||
               (edit->variable == VAR_LD_LIBRARY_PATH &&
                str_equal(path_name(path_clean(element)), "stubs"));
    }
}

/* Returns the new value and completes the edit. */
static const char *apply_steps(const struct plan *plan, const char *value, struct edit *edit)
{
    struct strlist old = variable_split(edit->variable, value);
    LIST_EACH (step, plan)
        if (step->variable == edit->variable && takes_effect(step, value, &old))
            strlist_push(&edit->added, step->value);
    if (edit->added.count == 0)
        return value;
    if (old.count == 0)
        return variable_join(edit->variable, &edit->added);

    struct strlist list = { 0 };
    LIST_EACH (element, &edit->added)
        strlist_push(&list, *element);
    size_t anchored = 0;
    for (size_t i = 0; i < old.count; i++) {
        if (is_set_aside(edit, &list, old.items[i])) {
            LIST_PUSH(&edit->removed, (struct removal){ .element = old.items[i], .index = i });
            continue;
        }
        strlist_push(&list, old.items[i]);
        for (; anchored < edit->removed.count; anchored++)
            edit->removed.items[anchored].anchor = str_hash(old.items[i]);
    }
    return variable_join(edit->variable, &list);
}

static bool has_toolkit_on_path(const struct env *env, const char *element)
{
    const char *toolkit = foreign_toolkit_of(element);
    struct strlist folders = str_split(toolkit ? env->value[VAR_PATH] : NULL, ':');
    return toolkit && strlist_has(&folders, path_join(toolkit, "bin"));
}

/* `record` is NULL when the edits are not to be kept. */
static struct env apply(const struct env *base, const struct plan *plan, struct text *record)
{
    struct env env = *base;
    bool is_planned[VAR_COUNT] = { 0 };
    LIST_EACH (step, plan)
        is_planned[step->variable] = true;

    uint32_t scope = record ? current_scope() : 0;
    EACH_VARIABLE (variable) {
        if (!is_planned[variable])
            continue;
        const char *old = base->value[variable];
        struct edit edit = { .variable = variable, .was_set = old, .scope = scope };
        env.value[variable] = apply_steps(plan, old, &edit);
        if (record && !str_equal(env.value[variable], old)) {
            edit.result = str_hash(env.value[variable]);
            LIST_EACH (removal, &edit.removed)
                removal->is_loaded = scope && variables[variable].separator &&
                                     has_toolkit_on_path(base, removal->element);
            undo_add(record, &edit);
        }
    }
    env.value[VAR_UNDO] = record ? record->bytes : NULL;
    return env;
}

struct env activation_apply(const struct env *base, const struct plan *plan)
{
    struct text record = { 0 };
    if (base->value[VAR_UNDO])
        text_add(&record, base->value[VAR_UNDO]);
    return apply(base, plan, &record);
}

struct env activation_apply_for_good(const struct env *base, const struct plan *plan)
{
    return apply(base, plan, NULL);
}

/*
 * Whether an element can only have come from a plan. Users do point variables into a toolkit
 * themselves, so where we export its search folder, nothing else counts as ours.
 */
static bool is_ours(enum variable variable, const char *element, const struct strlist *roots)
{
    const char *path = variables[variable].separator == ' ' ? strchr(element, '/') : element;
    if (!path || !roots_hold(roots, path))
        return false;
    if (variable >= VAR_CUDA_ROOT && variable <= VAR_CUDA_NVCC_EXECUTABLE)
        return false;
    if (variable == VAR_PATH)
        return str_ends(path_parent(path), "/" ROOT_HOSTS);
    if (variable == VAR_NVCC_APPEND_FLAGS)
        return str_starts(element, PLAN_RPATH_FLAG);
    if (variable == VAR_CMAKE_PREFIX_PATH || !variables[variable].separator)
        return true;
    return str_ends(path, "/" PREFIX_SEARCH) || str_ends(path_parent(path), "/" PREFIX_SEARCH);
}

static const char *without_leftovers(enum variable variable, const char *value,
                                     const struct strlist *roots)
{
    if (!value || !(strstr(value, "/" ROOT_VERSIONS "/") || strstr(value, "/" ROOT_HOSTS "/")))
        return value;
    struct strlist all = variable_split(variable, value);
    struct strlist kept = { 0 };
    LIST_EACH (element, &all)
        if (!is_ours(variable, *element, roots))
            strlist_push(&kept, *element);
    return kept.count ? variable_join(variable, &kept) : NULL;
}

/* `module unload` cannot take out what we have set aside, so it must not come back. */
static void forget_unloaded(struct edit *edit, const struct env *env)
{
    size_t kept = 0;
    LIST_EACH (removal, &edit->removed) {
        size_t forgotten = (size_t)(removal - edit->removed.items) - kept;
        removal->index -= removal->index < forgotten ? 0 : forgotten;
        if (!removal->is_loaded || has_toolkit_on_path(env, removal->element))
            edit->removed.items[kept++] = *removal;
    }
    /* The module may have been the only one to set the variable. */
    edit->was_set = edit->was_set && (kept > 0 || kept == edit->removed.count);
    edit->removed.count = kept;
}

static bool is_as_left(const struct edit *edit, const struct env *env)
{
    const char *value = env->value[edit->variable];
    return value && str_hash(value) == edit->result;
}

/* How well an edit explains its variable's value. */
enum claim {
    CLAIM_NONE,
    CLAIM_CHANGED_SINCE,
    CLAIM_RESTORED_ELSEWHERE,
    CLAIM_UNTOUCHED,
    CLAIM_RESTORED_BY_DIRENV, /* which enters the next folder's scope in the same step */
    CLAIM_IN_ITS_SCOPE,
};

static enum claim claim_of(const struct edit *edit, const struct env *env, uint32_t scope)
{
    if (!is_as_left(edit, env))
        return edit->is_shelved ? CLAIM_NONE : CLAIM_CHANGED_SINCE;
    if (edit->scope == scope)
        return CLAIM_IN_ITS_SCOPE;
    if (!edit->is_shelved)
        return CLAIM_UNTOUCHED;
    return scope & ~edit->scope & SCOPE_OF_DIRENV ? CLAIM_RESTORED_BY_DIRENV
                                                  : CLAIM_RESTORED_ELSEWHERE;
}

/*
 * conda or direnv may save a value of ours, replace it, and restore it on their way out. Its
 * edit then waits on the shelf, since it alone knows what the user had before.
 */
struct env activation_undo(const struct env *env, const struct strlist *roots)
{
    struct env base = *env;
    struct edits edits = undo_parse(env->value[VAR_UNDO]);
    uint32_t scope = edits.count ? current_scope() : 0;
    enum claim best[VAR_COUNT] = { CLAIM_NONE };
    struct text record = { 0 };

    /* Shelved edits come first in the record, the oldest first. */
    LIST_EACH (edit, &edits) {
        enum claim claim = claim_of(edit, env, scope);
        bool is_undone = claim > best[edit->variable];
        if (is_undone) {
            best[edit->variable] = claim;
            if (edit->scope != scope)
                forget_unloaded(edit, env);
            base.value[edit->variable] =
                undo_edit(edit, env->value[edit->variable], edit->scope != scope);
        }
        if (scope && edit->scope != scope &&
            (edit->is_shelved || !is_undone || !is_as_left(edit, env))) {
            edit->is_shelved = true;
            undo_add(&record, edit);
        }
    }

    base.value[VAR_UNDO] = NULL;
    EACH_VARIABLE (variable)
        base.value[variable] = without_leftovers(variable, base.value[variable], roots);
    base.value[VAR_UNDO] = record.bytes;
    return base;
}
