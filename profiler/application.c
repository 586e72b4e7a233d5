#include "profiler/application.h"

#include <stdlib.h>
#include <string.h>

#include "core/tape.h"

_Static_assert(TP_TAPE_EVENTS == 10000000 && TP_TAPE_KEYS == 16384 && TP_TAPE_THREADS == 16384 &&
                   TP_TAPE_DEPTH == 32 && sizeof(tp_tape) >> 20 == 261,
               "the words below give the limits");

const tp_left_out_words tp_left_out_causes[TP_LEFT_COUNT] = {
    [TP_LEFT_FILTERED_CALLS] = {"filtered_calls", "call",
                                "not asked for by --kernel-name, --launch-count or "
                                "--launch-skip-before-match"},
    [TP_LEFT_LOST_CALLS] = {"lost_calls", "call",
                            "past the limit of 10,000,000 calls and ranges, 16,384 cases or 16,384 "
                            "threads: narrow the recording with --kernel-name or "
                            "--launch-skip-before-match"},
    [TP_LEFT_LOST_RANGES] = {"lost_ranges", "range",
                             "past the limit of 10,000,000 calls and ranges, 16,384 names, 16,384 "
                             "threads or a depth of 32"},
    [TP_LEFT_UNMATCHED_ENDS] = {"unmatched_ends", "tp_range_end call",
                                "with no range open on the thread"},
    [TP_LEFT_DAMAGED_RECORDS] = {"damaged_records", "record",
                                 "that made no sense: the program may write to memory that is not "
                                 "its own"},
    [TP_LEFT_OTHER_VERSIONS] = {"processes_of_other_versions", "program",
                                "whose libtileprof records in another format: use the tileprof of "
                                "that release"},
    [TP_LEFT_FAILED_MAPPINGS] = {"processes_without_memory", "program",
                                 "that could not map the recording's 262 MiB: raise `ulimit -v`"},
};

void tp_application_free(tp_application *application)
{
    if (!application)
        return;
    tp_timeline_free(&application->timeline);
    free(application->devices);
    free(application);
}

bool tp_application_was_read(const tp_application *application)
{
    return application->source == TP_IMPORTED || application->device_count > 0 ||
           application->timeline.trace;
}

static int by_op(const void *left, const void *right)
{
    const tp_op_total *a = left, *b = right;
    return a->work != b->work ? (int)a->work - (int)b->work : strcmp(a->op, b->op);
}

static int by_op_then_case(const void *left, const void *right)
{
    const tp_op_total *a = left, *b = right;
    int order = by_op(a, b);
    return order ? order : (a->case_count > b->case_count) - (a->case_count < b->case_count);
}

static int by_time_then_op(const void *left, const void *right)
{
    const tp_op_total *a = left, *b = right;
    if (a->work != b->work || a->tally.total_ns == b->tally.total_ns)
        return by_op(a, b);
    return a->tally.total_ns < b->tally.total_ns ? 1 : -1;
}

tp_status tp_application_totals(const tp_application *application, const tp_run *runs,
                                tp_op_totals *totals, tp_error *err)
{
    const tp_timeline *timeline = &application->timeline;
    tp_op_total *ops = calloc((size_t)timeline->name_count + 1, sizeof *ops);
    *totals = (tp_op_totals){.ops = ops};
    if (!ops)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the operators' totals");
    /* Several names may share a run, so until they are merged `case_count` holds the run. */
    size_t count = 0;
    for (int i = 0; i < timeline->name_count; i++)
        if (timeline->names[i].run >= 0)
            ops[count++] = (tp_op_total){.op = runs[timeline->names[i].run].op,
                                         .work = runs[timeline->names[i].run].task.work,
                                         .case_count = timeline->names[i].run,
                                         .tally = timeline->names[i].tally};
    qsort(ops, count, sizeof *ops, by_op_then_case);
    int64_t previous_run = -1;
    for (size_t i = 0; i < count; i++) {
        const tp_op_total next = ops[i];
        if (i == 0 || by_op(&next, &ops[totals->op_count - 1]) != 0)
            ops[totals->op_count++] = (tp_op_total){.op = next.op, .work = next.work};
        ops[totals->op_count - 1].case_count += next.case_count != previous_run;
        previous_run = next.case_count;
        tp_tally_add(&ops[totals->op_count - 1].tally, &next.tally);
        tp_tally_add(&totals->all, &next.tally);
        tp_tally_add(&totals->work[next.work], &next.tally);
    }
    qsort(ops, (size_t)totals->op_count, sizeof *ops, by_time_then_op);
    return TP_OK;
}
