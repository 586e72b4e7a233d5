/* The tuning store: the best tiling known for each case, in a JSON file. */
#ifndef CORE_STORE_H
#define CORE_STORE_H

#include <stdio.h>

#include "tileprof/plan.h"

/* These functions key on a plan's case, instruction set and threads, and on the machine. They do
 * not look at plan->tiling to do so. */

/* The tiling stored for the plan's key. With `store` NULL it uses the file that TILEPROF_STORE
 * names, read once a process; none named is no error. Safe from several threads. */
tp_status tp_store_find(const tp_store *store, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err);

typedef enum { TP_STORE_NOTHING, TP_STORE_EXACT, TP_STORE_BORROWED } tp_store_fit;

typedef struct {
    tp_store_fit fit;
    tp_tiling tiling;   /* All TP_AUTO when there is nothing. */
    const char *lender; /* If borrowed, the entry's input shapes; valid while the store is open. */
} tp_store_match;

/* tp_store_find, but a shape with no entry borrows from the nearest that is close enough. Only what
 * carries over to the plan's size is lent; the rest is TP_AUTO. The plan must have been lowered. */
tp_status tp_store_choose(const tp_store *store, const tp_plan *plan, tp_store_match *match,
                          tp_error *err);

/* The whole tiling of the nearest other shape, however far. False when there is none. */
bool tp_store_find_nearest(const tp_store *store, const tp_plan *plan, tp_tiling *tiling);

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

/* The same for tp_store_find_nearest, which gives a search its start. */
tp_status tp_store_peek_nearest(const char *path, const tp_plan *plan, tp_tiling *tiling,
                                bool *found, tp_error *err);

/* Something tuned that is no operator of the library, and so is never served to a plan. */
typedef struct {
    const char *name;   /* For people: the command, or the recording's file name. */
    const char *kernel; /* What makes it this one and no other, such as a hash. */
    const char *metric; /* What its cost is. */
    bool recorded;      /* Else a command, whose key also holds this machine. */
} tp_store_subject;

typedef struct {
    const char *name, *text;
} tp_store_setting;

typedef struct {
    const tp_store_setting *settings;
    int setting_count;
    double cost;
    bool cost_is_us; /* Else its unit is the metric's own. */
    bool verified;   /* False: nothing checked its results. */
} tp_store_winner;

/* tp_store_put for a subject. */
tp_status tp_store_put_subject(const char *path, const tp_store_subject *subject,
                               const tp_store_winner *winner, tp_error *err);

/* tp_store_peek for a subject: `visit` gets each stored setting, spelt as it was put. */
typedef void (*tp_store_visitor)(void *context, const char *name, const char *text);
tp_status tp_store_peek_subject(const char *path, const tp_store_subject *subject,
                                tp_store_visitor visit, void *context, bool *found, tp_error *err);

enum { TP_MAX_SHARDS = 100000 };

/* Records that shard `number` (from 1) of `count` has finished, even if it had no case. `job` is a
 * short text that all shards of one command share, such as a hash of the cases. */
tp_status tp_store_put_shard(const char *path, const char *job, int number, int count,
                             tp_error *err);

typedef struct {
    int64_t entries;    /* In the merged store. */
    int64_t duplicates; /* Dropped, because an entry with their key had better evidence. */
    int64_t missing_shards;
    char missing[256]; /* "shards 2, 5-7 of 8"; empty when none is. */
} tp_store_merger;

/* Adds the stores at `inputs` to the one at `path`, which need not exist. A missing shard is no
 * failure: the rest is merged, and it can be added later. */
tp_status tp_store_merge(const char *path, const char *const *inputs, int input_count,
                         tp_store_merger *merger, tp_error *err);

/* Every entry of the store at `path`, for any machine, as a header for C and C++. */
tp_status tp_store_write_header(const char *path, FILE *out, tp_error *err);

#endif
