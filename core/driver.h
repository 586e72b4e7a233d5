/* What the driver's planning (driver_plan.c) and its loop (driver.c) must agree on. */
#ifndef CORE_DRIVER_H
#define CORE_DRIVER_H

#include "core/walk.h"

void tp_driver_run_block(tp_block *block);

/* Elementwise work is shared out 64 elements at a time, so that no two cores write one line. */
static inline tp_share tp_driver_share(const tp_plan *plan, int64_t block)
{
    return tp_share_of(plan->geometry.rows, plan->geometry.width == 1 ? 64 : 1,
                       plan->tiling.value[TP_BLOCK_DIM], block);
}

/* True when the operand goes through the local buffer. */
static inline bool tp_driver_stages(const tp_plan *plan, const tp_operand *operand)
{
    return operand->row_length > 0 && (plan->tiling.value[TP_STAGING] == TP_STAGING_COPY ||
                                       !tp_walk_is_contiguous(&operand->walk));
}

static inline int tp_driver_slots(const tp_plan *plan, const tp_operand *operand)
{
    return operand->resident ? 1 : (int)plan->tiling.value[TP_BUFFER_NUM];
}

static inline int64_t tp_driver_elements(const tp_operand *operand, int64_t rows)
{
    return operand->row_length * (operand->resident ? 1 : rows);
}

#endif
