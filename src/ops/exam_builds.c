/* Build folders that would go on using another toolkit. */
#include "base/path.h"
#include "base/quote.h"
#include "host/buildinfo.h"
#include "host/builds.h"
#include "ops/exam.h"
#include "select/foreign.h"

static const char *other_toolkit_in(const struct exam *exam, const struct build *build)
{
    LIST_EACH (path, &build->remembered)
        if (!foreign_is_shims(*path) && !foreign_is_shims(path_parent(*path)) &&
            !exam_selects(exam, *path))
            return *path;
    return NULL;
}

static void check_build(const struct exam *exam, const struct build *build, enum severity severity)
{
    const char *other = other_toolkit_in(exam, build);
    if (!other)
        return;
    const char *folder = build->folder;
    if (build->kind == BUILD_CMAKE) {
        const char *cache = path_join(folder, "CMakeCache.txt");
        finding_add(exam->findings, severity, "cmake-cache", "%s remembers another toolkit: %s",
                    path_pretty(cache), path_pretty(other));
        finding_fix(exam->findings, "run `rm -rf %s %s` to clear the cache, then configure again",
                    quote_sh(cache), quote_sh(path_join(folder, "CMakeFiles")));
        return;
    }
    finding_add(exam->findings, severity, "extension-cache",
                "the PyTorch extension in %s was built by another toolkit: %s", path_pretty(folder),
                path_pretty(other));
    /* Without its log, ninja rebuilds everything; the folder may hold more than the build. */
    finding_fix(exam->findings, "run `rm -f %s %s`, then build again",
                quote_sh(path_join(folder, "build.ninja")),
                quote_sh(path_join(folder, ".ninja_log")));
}

static const struct installed *torch_in_reach(const struct exam *exam)
{
    LIST_EACH (package, &exam->packages)
        if (str_equal(package->name, "torch") && !package->is_libtorch)
            return package;
    return NULL;
}

/* All projects share the cache, which has a folder such as py311_cu121 for each PyTorch. */
static void check_extension_cache(const struct exam *exam)
{
    const char *cache = builds_extension_cache();
    if (!cache)
        return;
    const struct installed *torch = torch_in_reach(exam);
    const struct version *ours = torch ? &torch->cuda : &exam->release;
    struct builds builds = builds_below(cache);
    LIST_EACH (build, &builds) {
        const char *group = path_below(path_parent(build->folder), cache);
        struct version theirs = buildinfo_cuda_tag(group);
        if (version_matches(ours, &theirs))
            check_build(exam, build, SEVERITY_WARNING);
        else if (!torch)
            check_build(exam, build, SEVERITY_NOTE);
    }
}

static void check_below(const struct exam *exam, const char *top, struct strlist *seen)
{
    struct builds builds = builds_below(top);
    LIST_EACH (build, &builds) {
        if (!strlist_has(seen, build->folder))
            check_build(exam, build,
                        build->kind == BUILD_CMAKE ? SEVERITY_FAULT : SEVERITY_WARNING);
        strlist_push(seen, build->folder);
    }
}

void exam_builds(const struct exam *exam)
{
    if (!exam->home)
        return;
    struct strlist seen = { 0 };
    const char *here = exam->context->folder;
    if (exam->project)
        check_below(exam, exam->project, &seen);
    /* The working folder may lie deeper in the project than the search goes. */
    if (here && !str_equal(here, exam->project))
        check_below(exam, here, &seen);
    check_extension_cache(exam);
}
