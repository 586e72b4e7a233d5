/* The files that a trial's commands name: a program, an argument, or the FILE of --option=FILE.
 * Their contents are part of what was measured, unless the trial itself wrote them. */
#ifndef TUNER_PROGRAMS_NAMED_FILES_H
#define TUNER_PROGRAMS_NAMED_FILES_H

#include "tuner/programs/words.h"

/* Words share these in turn, and each has a bit in the masks below. */
enum { TP_FILE_SLOTS = 64 };

typedef struct {
    uint64_t of_slot[TP_FILE_SLOTS];
} tp_file_hashes;

/* Starts zeroed. It spares reading a file again while its times and size stay the same. */
typedef struct {
    tp_file_hashes states, contents;
} tp_file_cache;

/* Of the files' times, sizes and inodes. */
tp_file_hashes tp_named_files_states(const tp_words *commands, int count);

uint64_t tp_named_files_changed(const tp_file_hashes *before, const tp_file_hashes *after);

/* Of the contents of all that are not `ignored`. */
uint64_t tp_named_files_hash(tp_file_cache *cache, const tp_words *commands, int count,
                             uint64_t ignored);

#endif
