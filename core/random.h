/* Seeded pseudo-random numbers (SplitMix64), the same on every machine. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <stdint.h>

static inline uint64_t tp_random_next(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

/* 0 to count - 1. */
static inline int64_t tp_random_below(uint64_t *state, int64_t count)
{
    return (int64_t)(tp_random_next(state) % (uint64_t)count);
}

static inline double tp_random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(tp_random_next(state) >> 11) * 0x1p-53;
}

#endif
