/* What tells one call from another: its case and its plan, without data or pointers. */
#ifndef CORE_CALL_KEY_H
#define CORE_CALL_KEY_H

#include "core/tape.h"
#include "tileprof/plan.h"

/* Neither allocates nor formats text: every recorded call pays for it. */
void tp_call_key_of_plan(tp_key *key, const tp_plan *plan);

enum { TP_CALL_NAME_BYTES = 64 };

/* A call as a key describes it. It points into itself, so it is not to be copied. */
typedef struct {
    tp_plan plan; /* Enough to describe, not to launch: its operator is the one below. */
    tp_op op;     /* Has only the names, and the attributes' types. */
    char library[TP_CALL_NAME_BYTES]; /* The version that ran it; empty for a program's own op. */
    char names[1 + TP_MAX_ATTRS][TP_CALL_NAME_BYTES];
} tp_described_call;

/* Takes any bytes, and is false unless they describe a call. */
bool tp_call_key_read(const tp_key *key, tp_described_call *call);

/* msprof's --kernel-name: whether the name or alias starts with one of the patterns, in any letter
 * case. They are parted by '|' or ',', and '*' stands for any text. */
bool tp_op_matches(const tp_op *op, const char *patterns);

#endif
