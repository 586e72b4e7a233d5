/* Deals spans that may overlap onto lanes in which none do. */
#ifndef REPORTS_MSPROF_TRACE_LANES_H
#define REPORTS_MSPROF_TRACE_LANES_H

#include "reports/msprof/trace_list.h"

/* Zeroed, every lane is free. */
typedef struct {
    int64_t *free_from_ns; /* A tree of minima from index 1, whose leaves are the lanes. */
    int32_t leaf_count;
} tp_dealer;

/* The first lane that is free at the start, which it then takes until the end. Spans come in order
 * of their starts, which are not negative. If the longer of two comes first, nested spans get a
 * lane for each depth. */
tp_status tp_dealer_place(tp_dealer *dealer, int64_t start_ns, int64_t end_ns, int32_t *lane,
                          tp_error *err);
void tp_dealer_free(tp_dealer *dealer);

#endif
