#include "core/scratch.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/text.h"
#include "tileprof/plan.h"

static _Thread_local struct {
    char *memory;
    int64_t bytes;
} scratch;

static pthread_key_t key;

void tp_scratch_release(void)
{
    free(scratch.memory);
    scratch.memory = NULL;
    scratch.bytes = 0;
}

static void release_at_thread_end(void *unused)
{
    (void)unused;
    tp_scratch_release();
}

static void create_key(void)
{
    pthread_key_create(&key, release_at_thread_end);
}

static tp_status grow(int64_t bytes, tp_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(key, &scratch);
    tp_scratch_release();
    /* A buffer sized to L2 fits there only if it is physically contiguous. */
    bool huge = bytes >= TP_HUGE_PAGE_BYTES / 16;
    int64_t alignment = huge ? TP_HUGE_PAGE_BYTES : TP_PAGE_BYTES;
    bytes = tp_round_up(bytes, alignment);
    scratch.memory = aligned_alloc((size_t)alignment, (size_t)bytes);
    if (!scratch.memory)
        return tp_fail(err, TP_ERR_MEMORY,
                       "no memory for %s of local buffers: use smaller tiles or fewer buffers",
                       tp_bytes_label(bytes).text);
    if (huge)
        (void)madvise(scratch.memory, (size_t)bytes, MADV_HUGEPAGE);
    scratch.bytes = bytes;
    return TP_OK;
}

tp_status tp_scratch_get(int64_t bytes, char **memory, tp_error *err)
{
    if (bytes > scratch.bytes)
        TP_TRY(grow(bytes, err));
    *memory = scratch.memory;
    return TP_OK;
}
