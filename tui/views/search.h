/* Finds spans among millions within a frame: by name, or in a run's own timeline by lane and tile.
 */
#ifndef TUI_VIEWS_SEARCH_H
#define TUI_VIEWS_SEARCH_H

#include "tui/views/corpus.h"
#include "tui/views/lane_index.h"
#include "tui/views/view.h"

typedef struct {
    int lane; /* -1 for none. */
    int64_t span;
} tp_spot;

typedef struct {
    const tp_timeline *timeline;
    tp_corpus corpus; /* Of the names, or of the lanes if there are none. */
    bool *wanted;     /* For each of those; it may also be read at -1. */
    tp_spot *longest; /* For each name. */
    /* A name or a tile for each span, so that a search reads 4 bytes of it. Each lane's are padded
     * with -1 to whole chunks. */
    int32_t *keys;
    uint8_t *chunk_matches;
    int64_t *first_chunks; /* For each lane, and for the end. */

    bool active;
    tp_label text;
    int64_t tile; /* -1 for any. */
    int64_t match_count;
} tp_search;

/* False when out of memory. It is to be freed either way. */
bool tp_search_create(tp_search *search, const tp_timeline *timeline);
void tp_search_free(tp_search *search);

/* A text with no words ends the search. */
void tp_search_for_text(tp_search *search, const char *text);

/* Returns the longest match. With none, the search stays as it was. */
tp_spot tp_search_for_target(tp_search *search, tp_target target);

/* The first match in the lane from `span` on, going in `direction`; -1 if there is none. */
int64_t tp_search_in_lane(const tp_search *search, int lane, int64_t span, int direction);

/* In order of start and then of lane, wrapping round. `from` is skipped; where its lane is -1 the
 * search starts at `time_ns`. */
tp_spot tp_search_next(const tp_search *search, tp_spot from, int64_t time_ns, int direction);

/* A match's place in that order, from 1; 0 for a span that does not match. */
int64_t tp_search_rank(const tp_search *search, tp_spot spot);

#endif
