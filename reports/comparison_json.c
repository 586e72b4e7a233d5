#include "core/text.h"
#include "reports/comparison_report.h"
#include "reports/json_keys.h"

enum { COMPARISON_SCHEMA = 1 };

static const char *const side_keys[TP_SIDE_COUNT] = {"a", "b"};

static const char *const change_names[TP_CHANGE_COUNT] = {
    [TP_CHANGE_SLOWER] = "slower",
    [TP_CHANGE_FASTER] = "faster",
    [TP_CHANGE_WITHIN_NOISE] = "within_noise",
    [TP_CHANGE_UNKNOWN] = "unknown",
    [TP_CHANGE_FAILED] = "failed",
    [TP_CHANGE_ONLY_IN_A] = "only_in_a",
    [TP_CHANGE_ONLY_IN_B] = "only_in_b",
};

static const char *const basis_names[TP_BASIS_COUNT] = {[TP_BASIS_WITHIN_RUN] = "within_run",
                                                        [TP_BASIS_BETWEEN_RUNS] = "between_runs",
                                                        [TP_BASIS_PAIRED_RUNS] = "paired_runs"};

/* Null, for the reason given, if `text` is NULL or empty. */
static void put_text(const tp_json_scope *scope, const char *key, const char *text, const char *why)
{
    char copy[sizeof(tp_gate){0}.reason];
    TP_TEXT_SET(copy, "%s", text ? text : "");
    TP_JSON_NONEMPTY_TEXT(scope, key, copy, why);
}

static void put_texts(const tp_json_scope *scope, const char *key, const char *const *texts,
                      int count)
{
    cJSON *array = cJSON_CreateStringArray(texts, count);
    if (!cJSON_AddItemToObject(scope->object, key, array)) {
        cJSON_Delete(array);
        scope->pass->status = TP_ERR_MEMORY;
    }
}

static void put_conditions(const tp_json_scope *scope, const char *key, unsigned conditions)
{
    const char *names[TP_CONDITION_COUNT] = {0};
    int count = 0;
    for (tp_condition condition = 0; condition < TP_CONDITION_COUNT; condition++)
        if (conditions >> condition & 1)
            names[count++] = tp_condition_names[condition];
    put_texts(scope, key, names, count);
}

static void put_ratio(const tp_json_scope *scope, tp_compared_case *compared)
{
    const char *why = compared->ratio.known ? "there are too few samples and repeats"
                                            : compared->ratio.why_unknown;
    tp_json_figure(scope, "ratio", &compared->ratio);
    const tp_json_scope ends = tp_json_unless(scope, compared->basis != TP_BASIS_NONE, why);
    tp_json_real(&ends, "low", &compared->low);
    tp_json_real(&ends, "high", &compared->high);
    put_text(scope, "basis", basis_names[compared->basis], why);
}

static void put_case(const tp_json_scope *scope, tp_compared_case compared, const tp_gate *gate)
{
    tp_pipe_change *pipe = &compared.pipe;
    put_text(scope, "case", compared.label.text, "the run has no name");
    put_text(scope, "verdict", change_names[compared.change], "");
    put_ratio(scope, &compared);
    put_text(scope, "pipe", pipe->known ? tp_pipe_names[pipe->pipe] : NULL, pipe->why_unknown);
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        const tp_json_scope own = tp_json_object(scope, side_keys[side]);
        tp_json_int(&own, "runs", &compared.sides[side].run_count);
        tp_json_figure(&own, "median_us", &compared.sides[side].median_us);
        tp_json_real(TP_JSON_UNLESS(&own, pipe->known, pipe->why_unknown), "pipe_us",
                     &pipe->time_us[side]);
        put_text(&own, "config", compared.sides[side].config.text, "no run gives a tiling");
        tp_json_bool(&own, "failed", &compared.sides[side].failed);
    }
    put_conditions(scope, "differing", compared.differing);
    put_conditions(scope, "varying", compared.varying);
    if (gate) {
        const tp_gate_mark mark = tp_gate_mark_of(gate, &compared);
        const char *name = mark == TP_MARK_NONE ? "within_limit" : tp_gate_mark_names[mark];
        put_text(scope, "gate", gate->judged_times ? name : NULL, "the gate judged no times");
    }
    tp_json_record_end(scope);
}

static void put_side(const tp_json_scope *root, const tp_comparison *comparison, tp_side side)
{
    const tp_json_scope scope = tp_json_record(root, side_keys[side]);
    put_text(&scope, "path", comparison->sides[side].name.text, "it has no name");
    put_text(&scope, "source", comparison->sides[side].source.text, "it has no runs");
    put_text(&scope, "machine", comparison->sides[side].machine.text, "the profile does not say");
    tp_json_int(&scope, "profiles", &(int){comparison->sides[side].profile_count});
    tp_json_record_end(&scope);
}

static void put_gate(const tp_json_scope *root, const tp_gate *gate)
{
    const tp_json_scope scope = tp_json_object(root, "gate");
    put_text(&scope, "outcome", tp_gate_outcome_names[gate->outcome], "");
    tp_json_real(&scope, "limit_percent", &(double){gate->limit_percent});
    put_text(&scope, "reason", gate->reason, "");
}

static void put_comparison(const tp_json_scope *root, const tp_comparison_report *report)
{
    const tp_comparison *comparison = report->comparison;
    tp_json_int(root, "schema", &(int){COMPARISON_SCHEMA});
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++)
        put_side(root, comparison, side);
    tp_json_bool(root, "machines_differ", &(bool){comparison->machines_differ});
    const tp_json_scope counts = tp_json_object(root, "counts");
    for (tp_case_change change = 0; change < TP_CHANGE_COUNT; change++)
        tp_json_int64(&counts, change_names[change], &(int64_t){comparison->counts[change]});
    const char *notes[TP_MAX_COMPARISON_NOTES] = {0};
    for (int i = 0; i < comparison->note_count; i++)
        notes[i] = comparison->notes[i].text;
    put_texts(root, "notes", notes, comparison->note_count);
    if (report->gate)
        put_gate(root, report->gate);
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(root, "cases", comparison->case_count, INT64_MAX);
    for (int64_t i = 0; tp_json_list_next(&list, &item); i++)
        put_case(&item, comparison->cases[i], report->gate);
}

tp_status tp_comparison_write_json(FILE *out, const void *context, tp_error *err)
{
    tp_json_pass pass = {.err = err};
    const tp_json_scope root = tp_json_root(&pass, cJSON_CreateObject());
    put_comparison(&root, context);
    char *text = pass.status == TP_OK ? cJSON_Print(root.object) : NULL;
    cJSON_Delete(root.object);
    if (!text)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing JSON: compare fewer cases");
    fprintf(out, "%s\n", text);
    cJSON_free(text);
    return TP_OK;
}
