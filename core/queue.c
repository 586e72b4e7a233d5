/* A block's local memory, and the queues in it. */
#include <inttypes.h>

#include "tileprof/block.h"

void *tp_local_alloc(tp_block *block, int64_t bytes)
{
    int64_t left = block->plan->local_bytes - block->local_used;
    if (bytes < 0 || bytes > left || tp_local_size(bytes) > left)
        tp_block_fail(block,
                      "%" PRId64 " bytes of local buffer were asked for, with %" PRId64
                      " of %" PRId64 " left: raise the plan's local_bytes",
                      bytes, left, block->plan->local_bytes);
    void *memory = tp_address(block->local, block->local_used);
    block->local_used += tp_local_size(bytes);
    return memory;
}

void tp_queue_init(tp_block *block, tp_queue *queue, int slot_count, int64_t slot_bytes)
{
    if (slot_count < 1 || slot_count > TP_MAX_BUFFER_NUM || slot_bytes < 1)
        tp_block_fail(block, "a queue of %d slots of %" PRId64 " bytes: use 1 to %d, none empty",
                      slot_count, slot_bytes, TP_MAX_BUFFER_NUM);
    *queue = (tp_queue){.slot_bytes = tp_local_size(slot_bytes), .slot_count = slot_count};
    queue->memory = tp_local_alloc(block, queue->slot_bytes * slot_count);
}

static void report(const tp_block *block, tp_opcode opcode, const tp_queue *queue, void *slot)
{
    if (block->observer)
        tp_block_report(block, &(tp_instruction){.opcode = opcode, .queue = queue, .to = slot});
}

/* The bit of a slot that the kernel has in hand: allocated, and not waiting in the queue. */
static unsigned bit_in_hand(const tp_block *block, const tp_queue *queue, const void *slot,
                            const char *verb)
{
    for (int i = 0; i < queue->slot_count; i++)
        if (slot == queue->memory + i * queue->slot_bytes &&
            (queue->held & ~queue->queued) >> i & 1)
            return 1U << i;
    tp_block_fail(block, "%s a slot that is not in hand: take it from this queue's alloc or pop",
                  verb);
}

void *tp_queue_alloc(const tp_block *block, tp_queue *queue)
{
    for (int tries = 0; tries < queue->slot_count; tries++) {
        int i = queue->next_slot;
        queue->next_slot = i + 1 == queue->slot_count ? 0 : i + 1;
        if (queue->held >> i & 1)
            continue;
        queue->held |= 1U << i;
        void *slot = queue->memory + i * queue->slot_bytes;
        report(block, TP_I_ALLOC, queue, slot);
        return slot;
    }
    tp_block_fail(block, "all %d slots of a queue are held, which hangs a device: free one first",
                  queue->slot_count);
}

void tp_queue_push(const tp_block *block, tp_queue *queue, void *slot)
{
    unsigned bit = bit_in_hand(block, queue, slot, "pushed");
    queue->queued |= bit;
    queue->entries[(queue->oldest + queue->waiting++) % TP_MAX_BUFFER_NUM] = __builtin_ctz(bit);
    report(block, TP_I_PUSH, queue, slot);
}

void *tp_queue_pop(const tp_block *block, tp_queue *queue)
{
    if (queue->waiting == 0)
        tp_block_fail(block, "popped an empty queue: push a slot first");
    int i = queue->entries[queue->oldest];
    queue->oldest = (queue->oldest + 1) % TP_MAX_BUFFER_NUM;
    queue->waiting--;
    queue->queued &= ~(1U << i);
    void *slot = queue->memory + i * queue->slot_bytes;
    report(block, TP_I_POP, queue, slot);
    return slot;
}

void tp_queue_free(const tp_block *block, tp_queue *queue, void *slot)
{
    queue->held &= ~bit_in_hand(block, queue, slot, "freed");
    report(block, TP_I_FREE, queue, slot);
}
