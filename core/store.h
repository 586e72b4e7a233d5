/* The tuning store: the best tiling known for each case, in a JSON file. */
#ifndef CORE_STORE_H
#define CORE_STORE_H

#include "tileprof/plan.h"

/* Both functions key on a plan's case, instruction set and threads, and on the machine. They do not
 * look at plan->tiling to do so. */

/* The tiling stored for the plan's key. With `store` NULL it uses the file that TILEPROF_STORE
 * names, read once a process; none named is no error. Safe from several threads. */
tp_status tp_store_find(const tp_store *store, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err);

/* A store with no entries, for planning that must ignore TILEPROF_STORE. Never closed. */
const tp_store *tp_store_empty(void);

/* Measured evidence, kept beside a tiling for people to read. */
typedef struct {
    double duration_us, heuristic_duration_us; /* Not above 0: unknown. */
    bool verified;                             /* False: nothing checked its results. */
} tp_store_evidence;

/* Adds plan->tiling to the file, or replaces the entry with its key. Other entries are kept, also
 * under concurrent writers, and a file that cannot be understood is left alone. */
tp_status tp_store_put(const char *path, const tp_plan *plan, const tp_store_evidence *evidence,
                       tp_error *err);

/* For a writer to call before costly work: fails where tp_store_put would, and otherwise looks the
 * plan up in the file, which need not exist. */
tp_status tp_store_peek(const char *path, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err);

#endif
