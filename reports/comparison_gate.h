/* Whether a comparison should fail a build. */
#ifndef REPORTS_COMPARISON_GATE_H
#define REPORTS_COMPARISON_GATE_H

#include "reports/comparison.h"

typedef enum {
    TP_GATE_PASSED,
    TP_GATE_FAILED,  /* A regression, or a failed check. */
    TP_GATE_REFUSED, /* The sides cannot be compared, or not often enough to be trusted. */
    TP_GATE_OUTCOME_COUNT
} tp_gate_outcome;

typedef enum {
    TP_MARK_NONE, /* It is within the limit, or the gate did not come to judge times. */
    TP_MARK_REGRESSED,
    TP_MARK_UNDECIDED, /* Not shown to have regressed, but its interval reaches past the limit. */
    TP_MARK_COUNT
} tp_gate_mark;

typedef struct {
    double limit_percent;
    tp_gate_outcome outcome;
    bool judged_times;
    int64_t marked[TP_MARK_COUNT];
    char reason[768];   /* A sentence or two, naming a case: not yet safe to print. */
    char commands[512]; /* Lines for a shell that make enough runs; empty if there were enough. */
} tp_gate;

tp_gate tp_gate_judge(const tp_comparison *comparison, double limit_percent);
tp_gate_mark tp_gate_mark_of(const tp_gate *gate, const tp_compared_case *compared);

/* "passed", "regressed". TP_MARK_NONE has NULL. */
extern const char *const tp_gate_outcome_names[TP_GATE_OUTCOME_COUNT];
extern const char *const tp_gate_mark_names[TP_MARK_COUNT];

#endif
