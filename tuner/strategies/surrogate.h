/* A Gaussian process over a space's points, which learns what makes two points alike. */
#ifndef TUNER_STRATEGIES_SURROGATE_H
#define TUNER_STRATEGIES_SURROGATE_H

#include "tuner/spaces/space.h"

/* Fitting costs the cube of this, and each prediction its square. */
enum { TP_SURROGATE_POINTS = 128 };

typedef struct tp_surrogate tp_surrogate;

/* It lives in the caller's memory, aligned as malloc's is, and holds nothing to free. */
size_t tp_surrogate_bytes(const tp_space *space);
void tp_surrogate_init(tp_surrogate *surrogate, const tp_space *space, double usual_penalty);

/* How many of its values are whole numbers but no powers of two. The surrogate expects each to add
 * `usual_penalty` to the target, until results say otherwise. */
int tp_point_irregularity(const tp_space *space, const tp_point *point);

/* Fits 2 to TP_SURROGATE_POINTS distinct points, whose targets have a variance near 1. The weights
 * take `steps` steps on from where the last fit left them. */
void tp_surrogate_fit(tp_surrogate *surrogate, const tp_point *const *points, const double *targets,
                      int count, int steps);

typedef struct {
    double mean, deviation;
} tp_belief;

/* Quick: the mean, and an upper bound on the deviation. */
tp_belief tp_surrogate_glance(tp_surrogate *surrogate, const tp_point *point);

/* The deviation itself, at the point last glanced at. */
double tp_surrogate_deviation(const tp_surrogate *surrogate);

#endif
