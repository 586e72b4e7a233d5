/* A space measured earlier: a CSV with a column for each parameter and one for the time. A row with
 * no time failed, and a combination with no row is illegal. */
#ifndef TUNER_RECORDED_H
#define TUNER_RECORDED_H

#include "tuner/spaces/space.h"

typedef struct tp_recorded tp_recorded;

tp_status tp_recorded_read(const char *path, tp_recorded **recorded, tp_error *err);
void tp_recorded_free(tp_recorded *recorded);

/* It belongs to the recording, and is not yet surveyed: constrain it or replace its axes first. */
tp_space *tp_recorded_space(tp_recorded *recorded);

/* Of a legal point of that space; NaN where the configuration failed. */
double tp_recorded_duration_us(const tp_recorded *recorded, const tp_point *point);

/* The least among the legal points, after the survey; NaN if all failed. */
double tp_recorded_best_us(const tp_recorded *recorded);

/* A hash of the parameters and times, the same however the file was saved. */
uint64_t tp_recorded_identity(const tp_recorded *recorded);

#endif
