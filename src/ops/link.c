#include "ops/link.h"

#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "host/platform.h"
#include "host/toolkit.h"
#include "ops/ready.h"
#include "select/roots.h"
#include "select/words.h"
#include "store/facade.h"
#include "store/stage.h"

static int check_name(const char *name, const struct toolkit *toolkit, const char **out,
                      struct error *err)
{
    const char *release = version_text(&toolkit->release);
    struct words words = { 0 };
    *out = release;
    if (!name || str_equal(name, release))
        return 0;
    *out = words_add(&words, name, err) == 0 ? words.value[PRODUCT_CUDA] : NULL;
    if (*out && version_of(*out).count == 0 && !str_among(*out, WORD_SYSTEM " " WORD_LATEST))
        return 0;
    error_as(err, ERROR_USAGE, "`%s` cannot be the name of a linked toolkit", name);
    return error_hint(err,
                      "give no name to call it %s, or one like `site` that is no version or "
                      "other word of cudaenv's",
                      release);
}

static int check_free(const char *root, const char *name, const struct toolkit *toolkit,
                      struct error *err)
{
    struct prefix there;
    if (prefix_load(root, name, &there, err) < 0 || str_equal(there.origin, toolkit->folder))
        return 0;
    error_set(err, "the name %s is taken by %s", name,
              there.origin ? path_pretty(there.origin) : "an installed toolkit");
    return error_hint(err, "give another: `cudaenv link %s NAME`", quote_sh(toolkit->folder));
}

static int publish(const char *root, const struct toolkit *toolkit, const char *name,
                   const struct reporter *reporter, struct prefix *out, struct error *err)
{
    AUTO(stage_close) struct stage stage = { 0 };
    if (stage_open(root, name, reporter, &stage, err) < 0 ||
        check_free(root, name, toolkit, err) < 0)
        return -1;

    struct draft draft = {
        .tree = stage.tree,
        .prefix = { .product = PRODUCT_CUDA,
                    .release = toolkit->release,
                    .name = name,
                    .root = root,
                    .path = path_join(root, ROOT_VERSIONS, name),
                    .origin = toolkit->folder },
        .receipt = { .platform = platform_of_host(), .source = toolkit->folder },
    };
    if (facade_make(&draft, err) < 0 || finish_prefix(&draft, err) < 0 ||
        stage_publish(&stage, err) < 0)
        return -1;
    *out = draft.prefix;
    return 0;
}

static int adopt(const struct context *context, const struct toolkit *toolkit, const char *name,
                 bool may_download, const struct reporter *reporter, struct error *err)
{
    struct prefix prefix;
    if (check_name(name, toolkit, &name, err) < 0 ||
        publish(context->root, toolkit, name, reporter, &prefix, err) < 0)
        return -1;
    reporter->note(
        str_format("Linked %s to %s", prefix_title(&prefix), path_pretty(toolkit->folder)));
    struct readiness readiness = { .toolkit = &prefix,
                                   .is_new = true,
                                   .may_download = may_download };
    return ready_toolkit(context, &readiness, reporter, err);
}

int link_toolkit(const struct context *context, const char *folder, const char *name,
                 const struct reporter *reporter, struct error *err)
{
    struct toolkit toolkit;
    if (toolkit_examine(folder, &toolkit, err) < 0)
        return -1;
    if (file_exists(path_join(toolkit.folder, PREFIX_FACTS))) {
        error_set(err, "%s is one of cudaenv's own toolkits", path_pretty(toolkit.folder));
        return error_hint(err, "to use another root's toolkits, list that root in CUDAENV_SHARED");
    }
    return adopt(context, &toolkit, name, true, reporter, err);
}

static bool is_known(const struct context *context, const struct toolkit *toolkit)
{
    struct prefixes all = prefix_list(&context->roots);
    LIST_EACH (prefix, &all)
        if (str_equal(prefix->origin, toolkit->folder) ||
            str_equal(prefix->name, version_text(&toolkit->release)))
            return true;
    return false;
}

int link_scan(const struct context *context, const struct reporter *reporter, struct error *err)
{
    struct strlist folders = toolkit_usual_folders();
    size_t linked = 0;
    LIST_EACH (folder, &folders) {
        struct toolkit toolkit;
        int result = toolkit_examine(*folder, &toolkit, err);
        if (result == 0 && !is_known(context, &toolkit)) {
            result = adopt(context, &toolkit, NULL, false, reporter, err);
            linked += result == 0;
        }
        if (result < 0 && err->kind == ERROR_INTERRUPTED)
            return -1;
        if (result < 0)
            reporter->warning(err);
    }
    if (linked == 0)
        reporter->note("Found no new toolkit in /usr/local or /opt");
    return 0;
}
