/* What the views that rank a profile's runs have in common. */
#ifndef TUI_VIEWS_COSTS_H
#define TUI_VIEWS_COSTS_H

#include "reports/page.h"

extern const tp_tone tp_bound_tones[TP_BOUND_COUNT];

/* For each run, its calls or launches; without an application, its median as one call. For free();
 * NULL when out of memory. */
tp_tally *tp_costs_of_runs(const tp_profile *profile);

#endif
