#include "tui/views/search.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"

static const tp_spot nowhere = {.lane = -1};

static const tp_span *span_at(const tp_search *search, tp_spot spot)
{
    return &search->timeline->lanes[spot.lane].spans[spot.span];
}

static int64_t length_at(const tp_search *search, tp_spot spot)
{
    return spot.lane < 0 ? -1 : span_at(search, spot)->end_ns - span_at(search, spot)->start_ns;
}

static int text_count(const tp_timeline *timeline)
{
    return timeline->names ? timeline->name_count : timeline->lane_count;
}

static void describe(FILE *out, const void *context, int64_t index)
{
    const tp_timeline *timeline = context;
    if (timeline->names)
        fputs(timeline->names[index].text, out);
    else
        fprintf(out, "%s %s tile", timeline->lanes[index].name,
                tp_pipe_looks[timeline->lanes[index].pipe].title);
}

static void fill_keys(tp_search *search, int lane, int64_t *longest_ns)
{
    const tp_lane *from = &search->timeline->lanes[lane];
    int32_t *keys = search->keys + search->first_chunks[lane] * TP_CHUNK_SPANS;
    memset(keys, -1, (size_t)tp_lane_chunk_count(from) * TP_CHUNK_SPANS * sizeof *keys);
    for (int64_t i = 0; i < from->span_count; i++) {
        const tp_span *span = &from->spans[i];
        if (!search->timeline->names) {
            keys[i] = (int32_t)tp_within(span->tile, 0, INT32_MAX);
        } else if (span->count == 1) {
            keys[i] = span->name;
            if (span->end_ns - span->start_ns > longest_ns[span->name]) {
                longest_ns[span->name] = span->end_ns - span->start_ns;
                search->longest[span->name] = (tp_spot){lane, i};
            }
        }
    }
}

bool tp_search_create(tp_search *search, const tp_timeline *timeline)
{
    const size_t texts = (size_t)text_count(timeline) + 1;
    bool *wanted = calloc(texts, sizeof *wanted);
    *search =
        (tp_search){.timeline = timeline,
                    .wanted = wanted ? wanted + 1 : NULL,
                    .longest = calloc(texts, sizeof(tp_spot)),
                    .first_chunks = calloc((size_t)timeline->lane_count + 1, sizeof(int64_t))};
    if (!wanted || !search->longest || !search->first_chunks)
        return false;
    for (int lane = 0; lane < timeline->lane_count; lane++)
        search->first_chunks[lane + 1] =
            search->first_chunks[lane] + tp_lane_chunk_count(&timeline->lanes[lane]);
    const size_t chunks = (size_t)search->first_chunks[timeline->lane_count] + 1;
    search->keys = malloc(chunks * TP_CHUNK_SPANS * sizeof *search->keys);
    search->chunk_matches = calloc(chunks, 1);
    int64_t *longest_ns = malloc(texts * sizeof *longest_ns);
    const bool made = search->keys && search->chunk_matches && longest_ns;
    for (size_t i = 0; made && i < texts; i++) {
        search->longest[i] = nowhere;
        longest_ns[i] = -1;
    }
    for (int lane = 0; made && lane < timeline->lane_count; lane++)
        fill_keys(search, lane, longest_ns);
    free(longest_ns);
    return made && tp_corpus_create(&search->corpus, text_count(timeline), describe, timeline);
}

void tp_search_free(tp_search *search)
{
    tp_corpus_free(&search->corpus);
    free(search->wanted ? search->wanted - 1 : NULL);
    free(search->longest);
    free(search->keys);
    free(search->chunk_matches);
    free(search->first_chunks);
}

/* Among `count` keys of the lane. */
static inline int count_matches(const tp_search *search, int lane, const int32_t *keys, int count)
{
    const bool *wanted = search->wanted;
    const int32_t tile = (int32_t)search->tile;
    int matches = 0;
    if (search->timeline->names)
        for (int i = 0; i < count; i++)
            matches += wanted[keys[i]];
    else if (wanted[lane])
        for (int i = 0; i < count; i++)
            matches += tile < 0 ? keys[i] >= 0 : keys[i] == tile;
    return matches;
}

static const int32_t *keys_of(const tp_search *search, int lane)
{
    return search->keys + search->first_chunks[lane] * TP_CHUNK_SPANS;
}

static void mark_chunks(tp_search *search)
{
    int64_t total = 0;
    for (int lane = 0; lane < search->timeline->lane_count; lane++)
        for (int64_t c = search->first_chunks[lane]; c < search->first_chunks[lane + 1]; c++) {
            const int matches =
                count_matches(search, lane, search->keys + c * TP_CHUNK_SPANS, TP_CHUNK_SPANS);
            search->chunk_matches[c] = (uint8_t)matches;
            total += matches;
        }
    search->match_count = total;
}

/* In a timeline of stages, a number at the end of the text is a tile. */
static void split_off_tile(tp_search *search, char *text)
{
    char *last_word = strrchr(text, ' ');
    last_word = last_word ? last_word : text;
    if (!search->timeline->names && tp_text_to_int(last_word, &search->tile) && search->tile >= 0 &&
        search->tile < INT32_MAX)
        *last_word = '\0';
    else
        search->tile = -1;
}

void tp_search_for_text(tp_search *search, const char *text)
{
    TP_TEXT_SET(search->text.text, "%s", text);
    tp_label words = search->text;
    split_off_tile(search, words.text);
    const tp_query query = tp_query_of(words.text);
    search->active = query.words[0] || search->tile >= 0;
    if (!search->active)
        return;
    for (int i = 0; i < text_count(search->timeline); i++)
        search->wanted[i] = tp_query_matches(&query, &search->corpus, i);
    mark_chunks(search);
}

static bool is_target(const tp_timeline *timeline, int name, tp_target target)
{
    return target.name >= 0 ? name == target.name
                            : target.run >= 0 && timeline->names[name].run == target.run;
}

tp_spot tp_search_for_target(tp_search *search, tp_target target)
{
    const tp_timeline *timeline = search->timeline;
    tp_spot longest = nowhere;
    for (int name = 0; name < timeline->name_count; name++)
        if (is_target(timeline, name, target) &&
            length_at(search, search->longest[name]) > length_at(search, longest))
            longest = search->longest[name];
    if (longest.lane < 0)
        return longest;
    for (int name = 0; name < timeline->name_count; name++)
        search->wanted[name] = is_target(timeline, name, target);
    TP_TEXT_SET(search->text.text, "%s", timeline->names[span_at(search, longest)->name].text);
    search->active = true;
    mark_chunks(search);
    return longest;
}

int64_t tp_search_in_lane(const tp_search *search, int lane, int64_t span, int direction)
{
    const uint8_t *chunk_matches = search->chunk_matches + search->first_chunks[lane];
    const int64_t count = search->active ? search->timeline->lanes[lane].span_count : 0;
    while (span >= 0 && span < count) {
        const int64_t chunk = span / TP_CHUNK_SPANS;
        if (!chunk_matches[chunk])
            span = direction > 0 ? (chunk + 1) * TP_CHUNK_SPANS : chunk * TP_CHUNK_SPANS - 1;
        else if (count_matches(search, lane, keys_of(search, lane) + span, 1))
            return span;
        else
            span += direction;
    }
    return -1;
}

/* How many of the lane's spans come before the spot, which starts at `time_ns`. */
static int64_t spans_before(const tp_search *search, int lane, tp_spot spot, int64_t time_ns)
{
    const tp_lane *in = &search->timeline->lanes[lane];
    if (lane == spot.lane)
        return spot.span;
    int64_t i = tp_lane_first_after(in, (double)time_ns - 0.5);
    while (i < in->span_count && (in->spans[i].start_ns < time_ns ||
                                  (in->spans[i].start_ns == time_ns && lane < spot.lane)))
        i++;
    return i;
}

static tp_spot nearest(const tp_search *search, tp_spot from, int64_t time_ns, int direction)
{
    tp_spot best = nowhere;
    for (int lane = 0; lane < search->timeline->lane_count; lane++) {
        const int64_t before = spans_before(search, lane, from, time_ns);
        const int64_t start = direction < 0 ? before - 1 : before + (lane == from.lane);
        const tp_spot found = {lane, tp_search_in_lane(search, lane, start, direction)};
        if (found.span >= 0 &&
            (best.lane < 0 || (span_at(search, found)->start_ns <
                               span_at(search, best)->start_ns) == (direction > 0)))
            best = found;
    }
    return best;
}

tp_spot tp_search_next(const tp_search *search, tp_spot from, int64_t time_ns, int direction)
{
    const tp_spot found =
        nearest(search, from, from.lane < 0 ? time_ns : span_at(search, from)->start_ns, direction);
    return found.lane >= 0 ? found
                           : nearest(search, nowhere, direction > 0 ? -1 : INT64_MAX, direction);
}

int64_t tp_search_rank(const tp_search *search, tp_spot spot)
{
    if (!search->active || spot.lane < 0 ||
        !count_matches(search, spot.lane, keys_of(search, spot.lane) + spot.span, 1))
        return 0;
    int64_t rank = 1;
    for (int lane = 0; lane < search->timeline->lane_count; lane++) {
        const int64_t before = spans_before(search, lane, spot, span_at(search, spot)->start_ns);
        const int64_t chunks = before / TP_CHUNK_SPANS;
        for (int64_t c = 0; c < chunks; c++)
            rank += search->chunk_matches[search->first_chunks[lane] + c];
        rank += count_matches(search, lane, keys_of(search, lane) + chunks * TP_CHUNK_SPANS,
                              (int)(before % TP_CHUNK_SPANS));
    }
    return rank;
}
