/* The columns that are both written and read: msprof's names for a run's parts, and those in which
 * tileprof states a run's figures. */
#ifndef REPORTS_CSV_FIGURES_H
#define REPORTS_CSV_FIGURES_H

#include "reports/csv.h"
#include "reports/msprof/sheet.h"

/* op_summary's name first, then those of the other tables, with bars between. */
extern const char *const tp_task_columns[TP_TASK_TEXT_COUNT];

typedef struct {
    const char *prefix, *time;
    unsigned pipes; /* A bit for each that such a core has. */
} tp_core_column;

extern const tp_core_column tp_core_columns[TP_CORE_KIND_COUNT];

/* As in op_summary's "aic_mac_ratio". */
extern const char *const tp_pipe_columns[TP_PIPE_COUNT];

/* As `msprof op` has it: "aic_cube_ratio". */
tp_label tp_block_column(tp_core_kind kind, tp_pipe pipe, const char *ending);

/* NULL if there is none of that name, in any letter case. */
const tp_metric *tp_metrics_named(const tp_metrics *metrics, const char *name);

/* All but its name, tensors and median. `pipes` has a bit for each pipe that gets a column. */
void tp_csv_put_figures(tp_csv_row *row, const tp_run *run, unsigned pipes);
void tp_csv_take_figures(tp_sheet *sheet, tp_run *run);

#endif
