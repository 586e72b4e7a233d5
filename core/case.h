/* The parts of case handling that the library's users do not need. */
#ifndef CORE_CASE_H
#define CORE_CASE_H

#include "tileprof/operator.h"

/* Gathers the arguments of the calling convention, without resolving them. */
tp_status tp_case_init(tp_case *c, const tp_tensor *inputs, int input_count,
                       const tp_tensor *outputs, int output_count, const tp_config *config,
                       tp_error *err);

/* "Add float16 1024x1024, 1024x1024" */
tp_label tp_signature_label(const char *op_name, const tp_tensor *inputs, int input_count);

#endif
