/* The process's persistent workers, one pinned to each CPU that has been asked for. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

typedef void (*tp_pool_work)(void *context, int core);

/* Starts the workers that `cores` will need, so that a later run creates no thread. */
void tp_pool_prepare(int cores);

/* Calls work(context, 0) on this thread, and offers cores 1 and up to workers. An offer that is not
 * taken by the time core 0 returns is withdrawn, and none is made while another caller has the
 * pool: so core 0 must go on until no work is left. */
void tp_pool_run(int cores, tp_pool_work work, void *context);

#endif
