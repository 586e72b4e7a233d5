#include "tuner/shard.h"

#include <stdlib.h>
#include <string.h>

#include "core/store.h"
#include "core/text.h"

/* MPI first: under Slurm, the ranks of mpirun also inherit the variables of the job. A batch script
 * has SLURM_PROCID and SLURM_NTASKS though it is the only process, so the step's count is used. */
static const struct {
    const char *rank, *count;
} launchers[] = {
    {.rank = "OMPI_COMM_WORLD_RANK", .count = "OMPI_COMM_WORLD_SIZE"},
    {.rank = "PMI_RANK", .count = "PMI_SIZE"},
    {.rank = "SLURM_PROCID", .count = "SLURM_STEP_NUM_TASKS"},
};

static bool read_pair(const char *place_text, const char *count_text, int first, tp_shard *shard)
{
    int64_t place, count;
    if (!tp_text_to_int(place_text, &place) || !tp_text_to_int(count_text, &count) ||
        place < first || place - first >= count || count > TP_MAX_SHARDS)
        return false;
    *shard = (tp_shard){.number = (int)(place - first + 1), .count = (int)count};
    return true;
}

static tp_status ask_launcher(tp_shard *shard, tp_error *err)
{
    for (int i = 0; i < TP_COUNT(launchers); i++) {
        const char *rank = getenv(launchers[i].rank), *count = getenv(launchers[i].count);
        if (!rank || !count)
            continue;
        if (read_pair(rank, count, 0, shard))
            return TP_OK;
        return tp_fail(err, TP_ERR_INPUT,
                       "--shard auto: %s=%.40s is no rank among %s=%.40s: give --shard I/N",
                       launchers[i].rank, rank, launchers[i].count, count);
    }
    return tp_fail(err, TP_ERR_INPUT,
                   "--shard auto found no rank: start tileprof with mpirun or srun, or give "
                   "--shard I/N");
}

tp_status tp_shard_parse(const char *text, tp_shard *shard, tp_error *err)
{
    if (strcasecmp(text, "auto") == 0)
        return ask_launcher(shard, err);
    const char *slash = strchr(text, '/');
    tp_label number;
    TP_TEXT_SET(number.text, "%.*s", (int)strcspn(text, "/"), text);
    if (slash && read_pair(number.text, slash + 1, 1, shard))
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT,
                   "--shard '%.80s' is not valid: give auto, or I/N with I from 1 to N and N up "
                   "to %d",
                   text, TP_MAX_SHARDS);
}

bool tp_shard_has(tp_shard shard, int64_t case_index)
{
    return case_index % shard.count == shard.number - 1;
}
