#include "profiler/workload.h"

#include <string.h>
#include <sys/mman.h>

#include "core/launch.h"
#include "core/random.h"
#include "core/scratch.h"
#include "core/text.h"
#include "core/topology.h"
#include "profiler/evict.h"
#include "profiler/together.h"

/* Wide enough to reach both flat ends of the activations, and too narrow to overflow float16. */
#define INPUT_RANGE 4.0

enum { DISTINCT_VALUES = 1 << 16 };

static inline __attribute__((always_inline)) void redraw(char *data, int64_t size, int64_t count,
                                                         uint64_t *random)
{
    uint64_t bits = 0;
    for (int64_t i = DISTINCT_VALUES; i < count; i++, bits /= DISTINCT_VALUES) {
        if (i % 4 == 0)
            bits = tp_random_next(random);
        memcpy(data + i * size, data + (int64_t)(bits % DISTINCT_VALUES) * size, (size_t)size);
    }
}

/* Past the first values it draws among them, which is many times faster than rounding new ones. */
static void fill_random(const tp_tensor *tensor, uint64_t *random)
{
    int64_t count = tp_tensor_elements(tensor), size = tp_dtype_size(tensor->dtype);
    for (int64_t i = 0; i < tp_min(count, DISTINCT_VALUES); i++)
        tp_tensor_set(tensor, i, tp_random_between(random, -INPUT_RANGE, INPUT_RANGE));
    if (size == 2)
        redraw(tensor->data, 2, count, random);
    else if (size == 4)
        redraw(tensor->data, 4, count, random);
    else
        redraw(tensor->data, size, count, random);
}

static int64_t room_for(const tp_tensor *tensor)
{
    return tp_round_up(tp_tensor_bytes(tensor), TP_PAGE_BYTES) + 2 * TP_GUARD_BYTES;
}

static void *place(tp_tensor *tensor, char **next)
{
    tensor->data = *next + TP_GUARD_BYTES;
    *next += room_for(tensor);
    return tensor->data;
}

static int64_t room_for_all(const tp_case *c)
{
    int64_t bytes = 0;
    for (int i = 0; i < c->input_count; i++)
        bytes += room_for(&c->inputs[i]);
    for (int i = 0; i < c->output_count; i++)
        bytes += room_for(&c->outputs[i]);
    return bytes;
}

tp_status tp_workload_check(const tp_case *c, int64_t available_bytes, tp_error *err)
{
    if (room_for_all(c) <= available_bytes)
        return TP_OK;
    return tp_fail(err, TP_ERR_LIMIT,
                   "%s needs %s, past the limit of the %s of memory available: use a smaller shape",
                   tp_case_label(c).text, tp_bytes_label(room_for_all(c)).text,
                   tp_bytes_label(available_bytes).text);
}

tp_status tp_workload_create(tp_workload *workload, const tp_case *c, uint64_t seed, tp_error *err)
{
    *workload = (tp_workload){.of = *c};
    TP_TRY(tp_workload_check(c, tp_topology_available_bytes(""), err));
    const int64_t bytes = room_for_all(c);
    /* Huge pages, as frameworks ask for; they also make cache conflicts the same on every run. */
    size_t mapping_bytes = (size_t)(tp_round_up(bytes, TP_HUGE_PAGE_BYTES) + TP_HUGE_PAGE_BYTES);
    char *next =
        mmap(NULL, mapping_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (next == MAP_FAILED)
        return tp_fail(err, TP_ERR_MEMORY,
                       "%s needs %s, which the system refused: use a smaller shape",
                       tp_case_label(c).text, tp_bytes_label(bytes).text);
    workload->mapping = next;
    workload->mapping_bytes = mapping_bytes;
    (void)madvise(next, mapping_bytes, MADV_HUGEPAGE);
    next += -(uintptr_t)next % TP_HUGE_PAGE_BYTES;
    for (int i = 0; i < c->input_count; i++) {
        workload->inputs[i] = place(&workload->of.inputs[i], &next);
        fill_random(&workload->of.inputs[i], &seed);
    }
    for (int i = 0; i < c->output_count; i++)
        workload->outputs[i] = place(&workload->of.outputs[i], &next);
    return TP_OK;
}

void tp_workload_free(tp_workload *workload)
{
    if (workload->mapping)
        munmap(workload->mapping, workload->mapping_bytes);
    workload->mapping = NULL;
}

tp_status tp_workload_launch(const tp_workload *workload, const tp_plan *plan, tp_pass pass,
                             tp_observer *observer, tp_error *err)
{
    return tp_plan_launch(plan, &(tp_launch){workload->inputs, workload->outputs, pass, observer},
                          err);
}

static void do_nothing(void *context, int core)
{
    (void)context, (void)core;
}

tp_status tp_workload_settle(const tp_workload *workload, const tp_plan *plan, tp_error *err)
{
    if (!workload->cold)
        return TP_OK;
    const tp_case *c = &workload->of;
    char *scratch;
    TP_TRY(tp_scratch_get(tp_launch_scratch_bytes(plan), &scratch, err));
    tp_evict(scratch, tp_launch_scratch_bytes(plan));
    for (int i = 0; i < c->input_count; i++)
        tp_evict(workload->inputs[i], plan->input_bytes[i]);
    for (int i = 0; i < c->output_count; i++)
        tp_evict(workload->outputs[i], plan->output_bytes[i]);
    tp_together(tp_launch_cores(plan), do_nothing, NULL);
    return TP_OK;
}
