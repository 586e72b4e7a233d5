/* Shapes as people type them, and the named dimensions that --dim sweeps. */
#ifndef KERNELS_FORMS_SHAPES_H
#define KERNELS_FORMS_SHAPES_H

#include "kernels/forms/assignments.h"

/* Every combination of the named dimensions' sizes, and the one that is current. */
typedef struct {
    tp_assignments dims;
    const char *next[TP_MAX_ASSIGNMENTS]; /* What follows the current size in a list of sizes. */
    int64_t sizes[TP_MAX_ASSIGNMENTS];
    bool used[TP_MAX_ASSIGNMENTS]; /* A shape has referred to it. */
    int64_t combinations;          /* Not counted on once past TP_MAX_CASES. */
} tp_sweep;

/* Starts at the first combination. Free the sweep even on failure. */
tp_status tp_sweep_init(tp_sweep *sweep, tp_texts texts, tp_error *err);
void tp_sweep_free(tp_sweep *sweep);

/* The dimension named last varies fastest. */
void tp_sweep_advance(tp_sweep *sweep);

/* Sets the rank and shape from "8x1024", "8,1024", "[8, 1024]", "Bx1024" or "scalar". */
tp_status tp_shape_parse(const char *text, tp_sweep *sweep, tp_tensor *tensor, tp_error *err);

#endif
