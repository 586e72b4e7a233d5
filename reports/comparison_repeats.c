#include "reports/comparison_repeats.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "core/text.h"
#include "reports/comparison_builder.h"

/* NaN when the name does not begin with a time. */
static double stamp_s(const char *name)
{
    static const char *const patterns[] = {"%Y%m%d-%H%M%S", "OPPROF_%Y%m%d%H%M%S"};
    for (int i = 0; i < TP_COUNT(patterns); i++) {
        struct tm parts = {0};
        if (strptime(name, patterns[i], &parts))
            return (double)timegm(&parts);
    }
    return NAN;
}

static int is_repeat(const struct dirent *entry)
{
    return !isnan(stamp_s(entry->d_name));
}

static int by_stamp(const struct dirent **a, const struct dirent **b)
{
    const double gap_s = stamp_s((*a)->d_name) - stamp_s((*b)->d_name);
    return gap_s != 0 ? (gap_s > 0) - (gap_s < 0) : strcmp((*a)->d_name, (*b)->d_name);
}

/* Names survive copying, but have whole seconds, and run ahead of the clock by up to a second for
 * each profile when several are made in one. So the file's own time counts where it fits. */
static double made_s_of(const char *path, const char *name, int older_count)
{
    const double named_s = stamp_s(name);
    struct stat info;
    if (stat(path, &info) != 0)
        return named_s;
    const double changed_s = (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec / 1e9;
    return changed_s < named_s + 1 && changed_s > named_s - 1 - older_count ? changed_s : named_s;
}

static tp_status visit_one(const char *path, double made_s, const tp_open_options *options,
                           const tp_repeats_visitor *visitor, tp_error *err)
{
    tp_opened opened;
    TP_TRY(tp_open(path, options, false, &opened, err));
    const tp_status status =
        opened.profile.run_count > 0
            ? visitor->visit(visitor->context, &opened, made_s, err)
            : tp_fail(err, TP_ERR_INPUT, "'%.300s' has no operator's runs: name another profile",
                      path);
    tp_profile_free(&opened.profile);
    return status;
}

static tp_status visit_entries(const char *folder, struct dirent *const *entries, int count,
                               const tp_open_options *options, const tp_repeats_visitor *visitor,
                               tp_error *err)
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        tp_path path;
        TP_TEXT_SET(path.text, "%s%s%s", folder, slash, entries[i]->d_name);
        TP_TRY(visit_one(path.text, made_s_of(path.text, entries[i]->d_name, i), options, visitor,
                         err));
    }
    return TP_OK;
}

tp_status tp_repeats_visit(const char *path, const tp_open_options *options,
                           const tp_repeats_visitor *visitor, tp_error *err)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_repeat, by_stamp);
    /* If it cannot be listed, opening it either works or says why not. */
    const tp_status status = count > 0 ? visit_entries(path, entries, count, options, visitor, err)
                                       : visit_one(path, NAN, options, visitor, err);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return status;
}

typedef struct {
    tp_comparison_builder builder;
    tp_side side;
} gathering;

static tp_status gather(void *context, const tp_opened *opened, double made_s, tp_error *err)
{
    gathering *g = context;
    return tp_comparison_add(&g->builder, g->side, &opened->profile, made_s, err);
}

tp_status tp_comparison_open(const char *path_a, const char *path_b, const tp_open_options *options,
                             tp_comparison *comparison, tp_error *err)
{
    const char *const paths[TP_SIDE_COUNT] = {path_a, path_b};
    gathering g = {0};
    tp_status status = TP_OK;
    *comparison = (tp_comparison){0};
    for (tp_side side = 0; side < TP_SIDE_COUNT && status == TP_OK; side++) {
        g.side = side;
        TP_TEXT_SET(g.builder.comparison.sides[side].name.text, "%s", paths[side]);
        status = tp_repeats_visit(paths[side], options, &(tp_repeats_visitor){gather, &g}, err);
    }
    if (status == TP_OK)
        status = tp_comparison_finish(&g.builder, comparison, err);
    tp_comparison_builder_free(&g.builder);
    return status;
}
