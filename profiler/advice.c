/* A rule is a function and a row. It gives its evidence, the least share of the duration that could
 * be left once its cause is gone, and what to change. */
#include "profiler/advice.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/advice_command.h"
#include "profiler/traffic.h"

/* Figures scatter by about a tenth, so a smaller gain is no ground for advice. */
#define WORTHWHILE 0.9

typedef struct {
    const tp_run *run;
    const tp_plan *plan;
    const tp_host *host;
    double loads, stores, arithmetic, scalar, roof_fraction; /* NaN when unknown. */
    int64_t blocks, tiles, buffers, tile_length;
    bool copies;
} facts;

typedef struct {
    char evidence[sizeof(tp_advice){0}.evidence];
    double remains;
    tp_change change;
} finding;

static double known(const tp_figure *figure)
{
    return figure->known ? figure->value : NAN;
}

static tp_change set_to(tp_param param, int64_t value)
{
    return (tp_change){.sets = true, .param = param, .value = value};
}

/* No tiling gets a run past its roof, or below its slowest pipe. */
static double floor_of(const facts *f)
{
    return fmin(1, fmax(f->roof_fraction, f->arithmetic));
}

static bool too_small(const facts *f, finding *found)
{
    if (f->run->bound != TP_BOUND_OVERHEAD || f->tiles > f->run->threads)
        return false;
    TP_TEXT_SET(found->evidence, "Launching it takes %.0f%% of its %.3g us. %s", 100 * f->scalar,
                f->run->duration.median_us,
                f->blocks > 1 ? "Keep it on one core." : "Batch more work into each call.");
    found->remains = 1 - f->scalar;
    found->change = f->blocks > 1 ? set_to(TP_BLOCK_DIM, 1) : (tp_change){.batches = true};
    return true;
}

static bool tiles_too_small(const facts *f, finding *found)
{
    if (!(f->scalar > 1 - WORTHWHILE) || f->tiles <= f->run->threads)
        return false;
    TP_TEXT_SET(found->evidence,
                "Going through %" PRId64 " tiles, with no work in them, takes %.0f%% of the time.",
                f->tiles, 100 * f->scalar);
    /* Short loops also slow the other pipes, so only the roof bounds the gain. */
    found->remains = fmin(1 - f->scalar, f->roof_fraction);
    if (f->tiles <= f->blocks)
        found->change = set_to(TP_BLOCK_DIM, f->run->threads);
    else if (f->tile_length > 0)
        found->change = set_to(TP_TILE_LENGTH, tp_max(4096, 8 * f->tile_length));
    else
        found->change.tunes = true;
    return true;
}

static bool tiles_spill(const facts *f, finding *found)
{
    const double local = known(&f->run->local_bytes), l2 = known(&f->host->cache_bytes[TP_L2]);
    if (!(local > l2) || !(floor_of(f) < WORTHWHILE))
        return false;
    TP_TEXT_SET(found->evidence, "A core's local buffer is %s, but its L2 cache holds %s.",
                tp_bytes_label((int64_t)local).text, tp_bytes_label((int64_t)l2).text);
    found->remains = floor_of(f);
    if (f->tile_length > 4096)
        found->change = set_to(TP_TILE_LENGTH, 4096);
    else
        found->change.tunes = true;
    return true;
}

static bool no_overlap(const facts *f, finding *found)
{
    const double slowest = fmax(floor_of(f), fmax(f->loads, f->stores));
    /* Look-ahead hides the latency of DRAM. The caches' own is too short to gain from it. */
    if (f->buffers != 1 || strcmp(f->run->roofline.level, "DRAM") != 0 || !(slowest < 0.8) ||
        !(f->loads + f->stores + f->arithmetic < 1.3))
        return false;
    TP_TEXT_SET(
        found->evidence,
        "With one buffer, loads (%.0f%%), arithmetic (%.0f%%) and stores (%.0f%%) take turns.",
        100 * f->loads, 100 * f->arithmetic, 100 * f->stores);
    found->remains = slowest;
    found->change = set_to(TP_BUFFER_NUM, 2);
    return true;
}

static bool idle_cores(const facts *f, finding *found)
{
    const tp_run *run = f->run;
    const double imbalance = known(&run->imbalance);
    if (run->bound != TP_BOUND_IMBALANCE &&
        !(imbalance > 0.25 && f->blocks >= run->threads && run->duration.median_us > 100))
        return false;
    const int64_t working = tp_min(f->blocks, f->tiles);
    if (working < run->threads)
        TP_TEXT_SET(found->evidence, "Only %" PRId64 " of the %d cores can have work.", working,
                    run->threads);
    else
        TP_TEXT_SET(found->evidence, "The busiest core works %.0f%% longer than the mean.",
                    100 * imbalance);
    found->remains = known(&run->core_busy);
    found->change = set_to(TP_BLOCK_DIM, working < run->threads ? run->threads : 4 * run->threads);
    found->change.frees_tiles = true;
    if (!tp_change_has_effect(&found->change, f->plan)) {
        tp_text_append(found->evidence, sizeof found->evidence,
                       " A row is never split, so it takes more rows.");
        found->change = (tp_change){.batches = true};
    }
    return true;
}

static bool too_many_cores(const facts *f, finding *found)
{
    const tp_roofline *line = &f->run->roofline;
    const double gbs = known(&f->run->read_gbs) + known(&f->run->write_gbs);
    if (!(known(&line->half_cores_gbs) >= WORTHWHILE * known(&line->gbs)) ||
        !(gbs >= 0.8 * known(&line->gbs)) || !(f->arithmetic < 0.5))
        return false;
    TP_TEXT_SET(
        found->evidence,
        "DRAM gives %.3g GB/s to %d cores and %.3g GB/s to %d, so half could do other work.",
        line->gbs.value, line->cores, line->half_cores_gbs.value, line->cores / 2);
    found->remains = 1;
    found->change.threads = line->cores / 2;
    return true;
}

static bool memory_bound(const facts *f, finding *found)
{
    const tp_run *run = f->run;
    if (run->bound != TP_BOUND_MEMORY || isnan(f->roof_fraction))
        return false;
    TP_TEXT_SET(found->evidence, "It is at %.0f%% of the %s roof", 100 * f->roof_fraction,
                run->roofline.level);
    found->remains = floor_of(f);
    const char *remedy = found->remains < WORTHWHILE ? ". Another tiling may come nearer."
                                                     : ". Only fusing it would move fewer bytes.";
    found->change.tunes = true;
    if (f->copies && found->remains < WORTHWHILE) {
        remedy = ", and copies each tile on the way.";
        found->change = set_to(TP_STAGING, TP_STAGING_DIRECT);
    } else if (run->inputs[0].dtype == TP_FLOAT32 && found->remains > 0.7) {
        remedy = ". A 16-bit type halves the bytes.";
        found->remains = fmax(0.5, f->arithmetic);
        found->change = (tp_change){.dtype = TP_FLOAT16};
    }
    tp_text_append(found->evidence, sizeof found->evidence, "%s", remedy);
    return true;
}

static bool compute_bound(const facts *f, finding *found)
{
    const tp_run *run = f->run;
    const double cores = known(&f->host->default_threads);
    if (run->bound != TP_BOUND_COMPUTE)
        return false;
    if (cores > run->threads && run->duration.median_us > 10) {
        TP_TEXT_SET(found->evidence, "Arithmetic takes %.0f%% of the time, on %d of %.0f cores.",
                    100 * f->arithmetic, run->threads, cores);
        found->remains = floor_of(f) * run->threads / cores;
        found->change.threads = (int)cores;
    } else {
        TP_TEXT_SET(found->evidence,
                    "Arithmetic takes %.0f%% of the time. A tiling can only hide the rest.",
                    100 * f->arithmetic);
        found->remains = floor_of(f);
        found->change.tunes = true;
    }
    return true;
}

static const struct {
    const char *name;
    bool (*applies)(const facts *f, finding *found);
    bool general; /* Given only when no particular cause was found. */
} rules[] = {
    {"too small to launch", too_small, false},
    {"tiles too small", tiles_too_small, false},
    {"tiles spill the cache", tiles_spill, false},
    {"no overlap", no_overlap, false},
    {"idle cores", idle_cores, false},
    {"too many cores", too_many_cores, false},
    {"memory-bound", memory_bound, true},
    {"compute-bound", compute_bound, true},
};

static facts facts_of(const tp_run *run, const tp_plan *plan, const tp_host *host)
{
    return (facts){
        .run = run,
        .plan = plan,
        .host = host,
        .loads = known(&run->pipes[TP_PIPE_MTE2]),
        .stores = known(&run->pipes[TP_PIPE_MTE3]),
        .arithmetic = known(tp_run_arithmetic(run)),
        .scalar = known(&run->pipes[TP_PIPE_SCALAR]),
        .roof_fraction = known(&run->roof_fraction),
        .blocks = plan->tiling.value[TP_BLOCK_DIM],
        .tiles = plan->tile_count,
        .buffers = plan->tiling.value[TP_BUFFER_NUM],
        .tile_length = plan->tiling.value[TP_TILE_LENGTH],
        .copies = plan->tiling.value[TP_STAGING] == TP_STAGING_COPY,
    };
}

tp_status tp_run_advise(tp_run *run, const tp_plan *plan, const tp_host *host, tp_error *err)
{
    if (tp_plan_traffic(plan).bytes == 0)
        return TP_OK;
    const facts f = facts_of(run, plan, host);
    tp_advice given[TP_COUNT(rules)];
    int count = 0;
    for (int r = 0; r < TP_COUNT(rules) && !(rules[r].general && count > 0); r++) {
        finding found = {0};
        if (!rules[r].applies(&f, &found) || !tp_change_has_effect(&found.change, plan))
            continue;
        tp_advice advice = {.max_speedup = tp_figure_or(found.remains > 0 ? 1 / found.remains : NAN,
                                                        "the figures set no bound")};
        TP_TEXT_SET(advice.rule, "%s", rules[r].name);
        TP_TEXT_SET(advice.evidence, "%s", found.evidence);
        tp_advice_set_command(&advice, &found.change, plan, strcmp(run->cache, "cold") == 0,
                              (int)host->default_threads.value);
        int place = count++;
        for (; place > 0 && given[place - 1].max_speedup.value < advice.max_speedup.value; place--)
            given[place] = given[place - 1];
        given[place] = advice;
    }
    if (count == 0)
        return TP_OK;
    run->advice = malloc((size_t)count * sizeof *given);
    if (!run->advice)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for results: run fewer cases at once");
    memcpy(run->advice, given, (size_t)count * sizeof *given);
    run->advice_count = count;
    return TP_OK;
}
