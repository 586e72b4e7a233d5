/* The tape: the shared memory into which every process of a recorded program writes its calls and
 * marked ranges. Nothing in it is locked, so a writer may be killed at any instruction. Any process
 * may also scribble on it, so whoever takes an index from it checks that first. */
#ifndef CORE_TAPE_H
#define CORE_TAPE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Names a file that maps to the tape. */
#define TP_TAPE_VARIABLE "TILEPROF_RECORD"
#define TP_TAPE_SIGNATURE UINT64_C(0x65706174666F7270)

enum {
    TP_TAPE_VERSION = 1, /* Covers all below the greeting, and the encoding in call_key.c. */
    TP_TAPE_EVENTS = 10 * 1000 * 1000,
    TP_TAPE_THREADS = 16384,
    TP_TAPE_KEYS = 16384, /* Distinct cases, and as many distinct names of ranges. */
    TP_TAPE_DEPTH = 32,
    TP_TAPE_NAME_BYTES = 128,
    TP_TAPE_PATTERN_BYTES = 1024,
    TP_TAPE_SLOTS = 2 * TP_TAPE_KEYS,
    TP_TAPE_WORDS = 128 * TP_TAPE_KEYS,
    TP_KEY_WORDS = 512,
};

/* A case with its plan, or a range's name. */
typedef struct {
    int count;
    uint64_t words[TP_KEY_WORDS];
} tp_key;

/* Keeps each distinct key once, for all processes. */
typedef struct {
    atomic_uint key_count, word_count;
    atomic_uint slots[TP_TAPE_SLOTS]; /* Where a key's words start, after their count; 0 is free. */
    uint64_t words[TP_TAPE_WORDS];
} tp_tape_table;

typedef struct {
    int32_t pid, tid;
    char name[16];
} tp_tape_thread;

/* It takes its place when it begins, so a thread's events are in the order of their starts. */
typedef struct {
    _Atomic int64_t start_ns, end_ns; /* By tp_clock_ns; each is 0 until it has happened. */
    uint16_t thread;
    uint16_t slot;  /* Of its key: in `cases` for a call, and in `names` for a range. */
    uint16_t depth; /* The ranges open round a range, or TP_TAPE_DEPTH for a call. */
} tp_tape_event;

/* The same in every version, so that a process which cannot record can say so. */
typedef struct {
    uint64_t signature;
    uint32_t version;
    atomic_uint other_versions, failed_mappings; /* Counts of processes. */
} tp_tape_greeting;

/* Which calls to keep, as msprof's options have it. */
typedef struct {
    int64_t skip, most;
    char patterns[TP_TAPE_PATTERN_BYTES]; /* For tp_op_matches; empty takes every operator. */
} tp_call_filter;

typedef struct {
    tp_tape_greeting greeting;
    tp_call_filter filter;
    int64_t event_limit;
    _Atomic int64_t event_count; /* This and the next may pass their limits. */
    _Atomic int64_t thread_count;
    _Atomic int64_t calls_seen, calls_matched;
    _Atomic int64_t calls_lost, ranges_lost; /* To a limit. */
    _Atomic int64_t unmatched_ends;
    tp_tape_table cases, names;
    tp_tape_thread threads[TP_TAPE_THREADS];
    tp_tape_event events[TP_TAPE_EVENTS];
} tp_tape;

uint64_t tp_key_hash(const tp_key *key);

/* The key's slot, after adding it if it is new; -1 when the table is full. */
int tp_tape_table_add(tp_tape_table *table, const tp_key *key);

/* False when the slot holds nothing that can be a key. */
bool tp_tape_table_get(const tp_tape_table *table, int slot, tp_key *key);

#endif
