/* The HTML format: the page that the build joins from html/, with the profile's data in it. The
 * data is the JSON document, and beside it what that lacks: the text format's wording, and the
 * spans. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/html_pool.h"
#include "reports/html_timeline.h"
#include "reports/json_keys.h"
#include "reports/label.h"
#include "reports/page_rows.h"

__asm__(".pushsection .rodata\n"
        "tp_html_page: .incbin \"" TP_HTML_PAGE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char tp_html_page[] __attribute__((visibility("hidden")));

static const char data_mark[] = "@DATA@";

/* For the whole program's timeline, and again for all the runs' together: about 1 MB each. */
enum { MOST_SPANS = 100000 };

/* A trace may give each of a million spans a name of its own. */
enum { MOST_RANGES = 2000 };

static const char *const tone_names[TP_TONE_COUNT] = {
    [TP_TONE_PLAIN] = "plain",   [TP_TONE_STRONG] = "strong", [TP_TONE_FAINT] = "faint",
    [TP_TONE_GOOD] = "good",     [TP_TONE_BAD] = "bad",       [TP_TONE_WARNING] = "warning",
    [TP_TONE_ACCENT] = "accent", [TP_TONE_LOAD] = "plain",    [TP_TONE_COMPUTE] = "plain",
    [TP_TONE_STORE] = "plain",   [TP_TONE_SCALAR] = "plain",
};

static void put_text(const tp_json_scope *scope, const char *key, const char *text)
{
    tp_json_text(scope, key, (char *)text, 0);
}

/* The context is a list, which grows by the row. */
static void put_row(void *context, const tp_row *row)
{
    tp_json_list *rows = context;
    tp_json_scope scope, item;
    rows->count++;
    if (!tp_json_list_next(rows, &scope))
        return;
    put_text(&scope, "label", row->label);
    put_text(&scope, "tone", tone_names[row->label_tone]);
    tp_json_list pieces = tp_json_list_open(&scope, "pieces", row->piece_count, INT_MAX);
    for (int i = 0; tp_json_list_next(&pieces, &item); i++) {
        put_text(&item, "tone", tone_names[row->pieces[i].tone]);
        put_text(&item, "text", row->pieces[i].text);
    }
}

static void put_pipes(const tp_json_scope *root)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(root, "pipes", TP_PIPE_COUNT, INT_MAX);
    for (tp_pipe pipe = 0; tp_json_list_next(&list, &item); pipe++) {
        put_text(&item, "key", tp_pipe_names[pipe]);
        put_text(&item, "title", tp_pipe_looks[pipe].title);
        put_text(&item, "work", tp_pipe_looks[pipe].work);
    }
}

static void put_runs(const tp_json_scope *root, const tp_profile *profile)
{
    int64_t timeline_count = 0;
    for (int64_t i = 0; i < profile->run_count; i++)
        timeline_count += profile->runs[i].timeline.lane_count > 0;
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(root, "runs", profile->run_count, INT_MAX);
    for (int64_t i = 0; tp_json_list_next(&list, &item); i++) {
        const tp_run *run = &profile->runs[i];
        put_text(&item, "label", tp_run_label(run).text);
        put_text(&item, "source", tp_source_label(run).text);
        tp_json_bool(&item, "shapes_overstate", &(bool){tp_imported_shapes_overstate(run)});
        tp_json_list rows = tp_json_list_open(&item, "rows", 0, INT_MAX);
        tp_run_visit_rows(run, put_row, &rows);
        tp_html_put_timeline(&item, "timeline", &run->timeline,
                             MOST_SPANS / tp_max(1, timeline_count));
    }
}

static void put_whole(const tp_json_scope *root, const tp_profile *profile)
{
    tp_json_pass *pass = root->pass;
    tp_op_totals totals = {0};
    tp_json_list rows = tp_json_list_open(root, "rows", 0, INT_MAX);
    if (profile->application && pass->status == TP_OK)
        pass->status =
            tp_application_totals(profile->application, profile->runs, &totals, pass->err);
    if (profile->application && pass->status == TP_OK)
        tp_application_visit_rows(profile, &totals, put_row, &rows);
    free(totals.ops);
    if (tp_profile_timeline(profile))
        tp_html_put_timeline(root, "timeline", tp_profile_timeline(profile), MOST_SPANS);
}

static void put_document(const tp_json_scope *root, tp_profile profile)
{
    tp_application application;
    if (profile.application) {
        application = *profile.application;
        profile.application = &application;
        tp_timeline *timeline = &application.timeline;
        const int kept =
            (int)tp_min(timeline->name_count, tp_timeline_case_count(timeline) + MOST_RANGES);
        tp_json_int(root, "ranges_left_out", &(int){timeline->name_count - kept});
        timeline->name_count = kept;
    }
    const tp_json_scope document = tp_json_record(root, "document");
    tp_json_map_profile(&document, &profile);
    /* Its lanes' totals would repeat the page's own timelines. */
    cJSON *run, *runs = cJSON_GetObjectItemCaseSensitive(document.object, "runs");
    cJSON_ArrayForEach (run, runs)
        cJSON_DeleteItemFromObjectCaseSensitive(run, "timeline");
}

static tp_status write_html(FILE *out, const tp_report *report, tp_error *err)
{
    tp_json_pass pass = {.err = err};
    const tp_json_scope root = tp_json_root(&pass, cJSON_CreateObject());
    put_text(&root, "version", TP_VERSION);
    put_pipes(&root);
    put_document(&root, *report->profile);
    put_runs(&root, report->profile);
    put_whole(&root, report->profile);
    if (pass.status == TP_OK) {
        const char *mark = strstr(tp_html_page, data_mark);
        fwrite(tp_html_page, 1, (size_t)(mark - tp_html_page), out);
        pass.status = tp_html_write_pool(out, root.object, err);
        fputs(mark + strlen(data_mark), out);
    }
    cJSON_Delete(root.object);
    return pass.status;
}

const tp_format tp_html_format = {.name = "html", .ending = ".html", .write = write_html};
