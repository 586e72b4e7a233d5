#include "tuner/recorded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"
#include "core/random.h"
#include "core/text.h"
#include "tuner/recorded_table.h"
#include "tuner/spaces/inside.h"

static const char why_absent[] = "it was not recorded";

struct tp_recorded {
    tp_space *space;     /* The caller's, whose axes may be replaced. */
    tp_space *as_read;   /* The file's own axes, in which `rows` are. */
    tp_point_set rows;   /* With no repeats. */
    double *duration_us; /* Of each row. */
};

typedef struct {
    double duration_us;
    long line;
} timing;

typedef struct {
    bool has_header, is_export;
    tp_label case_name; /* Of an export's first row. */
    int time_column, axis_count, columns[TP_MAX_AXES];
    double unit_us;
    tp_table_row header;
    tp_axis cells[TP_MAX_AXES]; /* Each row's value, in turn. */
    timing *timings;
    int64_t count;
} reader;

/* "time_ms", "Time (ms)", "duration [us]". 0 for another column, and NaN for a time of no unit. */
static double unit_of(const char *name)
{
    static const char *const words[] = {"time", "duration"};
    static const char *const units[] = {"ns", "us", "\xC2\xB5s", "\xCE\xBCs", "ms", "s"};
    static const double units_us[] = {1e-3, 1, 1, 1, 1e3, 1e6};
    for (int i = 0; i < TP_COUNT(words); i++) {
        if (strncasecmp(name, words[i], strlen(words[i])) != 0)
            continue;
        const char *rest = name + strlen(words[i]);
        size_t gap = strspn(rest, " _-([/");
        tp_label unit;
        TP_TEXT_SET(unit.text, "%.*s", (int)strcspn(rest + gap, ")]"), rest + gap);
        int index = tp_name_index(unit.text, units, TP_COUNT(units));
        return !rest[0] ? NAN : index < 0 ? 0 : units_us[index];
    }
    return 0;
}

static bool is_time_column(const char *name)
{
    return unit_of(name) != 0;
}

/* The parameters of `report --format trials` lie between these. */
static const char *const export_head[] = {"case", "source", "trial"};
static const char *const export_tail[] = {"status", "duration_us", "cost", "samples", "detail"};

static bool is_export(const tp_table_row *header)
{
    const int tail = header->count - TP_COUNT(export_tail);
    bool same = tail > TP_COUNT(export_head);
    for (int i = 0; same && i < TP_COUNT(export_head); i++)
        same = strcmp(header->cells[i].text, export_head[i]) == 0;
    for (int i = 0; same && i < TP_COUNT(export_tail); i++)
        same = strcmp(header->cells[tail + i].text, export_tail[i]) == 0;
    return same;
}

/* A column with no name holds row numbers, or nothing. */
static bool is_parameter(const reader *r, int column)
{
    if (r->is_export)
        return column >= TP_COUNT(export_head) && column < r->header.count - TP_COUNT(export_tail);
    return r->header.cells[column].text[0] != '\0';
}

static tp_status keep_to_one_case(reader *r, const char *name, tp_error *err)
{
    if (r->count == 0)
        TP_TEXT_SET(r->case_name.text, "%s", name);
    if (strcmp(r->case_name.text, name) == 0)
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT, "'%.100s' is a second case: keep the rows of one", name);
}

static tp_status read_header(reader *r, const tp_table_row *row, tp_error *err)
{
    r->has_header = true;
    r->header = *row;
    r->is_export = is_export(row);
    for (int column = 0; column < row->count; column++) {
        const char *name = row->cells[column].text;
        for (int other = 0; name[0] && other < column; other++)
            if (strcasecmp(name, row->cells[other].text) == 0 ||
                (is_time_column(name) && is_time_column(row->cells[other].text)))
                return tp_fail(err, TP_ERR_INPUT,
                               "the columns '%.80s' and '%.80s' mean the same: keep one",
                               row->cells[other].text, name);
        if (is_time_column(name)) {
            r->time_column = column;
            r->unit_us = unit_of(name);
        } else if (is_parameter(r, column)) {
            if (r->axis_count == TP_MAX_AXES)
                return tp_fail(err, TP_ERR_LIMIT, "the limit is %d parameters", TP_MAX_AXES);
            r->columns[r->axis_count] = column;
            TP_TRY(tp_axis_name(&r->cells[r->axis_count++], name, err));
        }
    }
    if (isnan(r->unit_us))
        return tp_fail(err, TP_ERR_INPUT, "the column '%.80s' has no unit: name it time_ms, say",
                       row->cells[r->time_column].text);
    return TP_OK;
}

/* Where commas do not separate cells they may mark decimals; but 1,024 could be either. */
static tp_status mend_decimal_comma(char *text, tp_error *err)
{
    char *comma = strchr(text, ',');
    if (!comma || strchr(text, '.'))
        return TP_OK;
    *comma = '.';
    if (tp_value_of_text(text).kind == TP_VALUE_TEXT) {
        *comma = ',';
    } else if (strlen(comma) == 4 && comma - text <= 3 && text[0] != '0') {
        *comma = ',';
        return tp_fail(err, TP_ERR_INPUT,
                       "the comma in '%s' may mark decimals or thousands: save numbers with a "
                       "decimal point and no grouping",
                       text);
    }
    return TP_OK;
}

static tp_status read_time(const reader *r, tp_table_row *row, double *duration_us, tp_error *err)
{
    static const char *const failures[] = {"",    "nan",  "inf",  "-inf", "infinity", "na",
                                           "n/a", "#n/a", "null", "none", "-",        "failed"};
    char *text = row->cells[r->time_column].text;
    *duration_us = NAN;
    if (tp_name_index(text, failures, TP_COUNT(failures)) >= 0)
        return TP_OK;
    TP_TRY(mend_decimal_comma(text, err));
    double time;
    if (!tp_text_to_real(text, &time))
        return tp_fail(err, TP_ERR_INPUT,
                       "the time '%.80s' is not a number: give one, or leave the cell empty if the "
                       "configuration failed",
                       text);
    if (time > 0 && isfinite(time * r->unit_us))
        *duration_us = time * r->unit_us;
    return TP_OK;
}

static tp_status read_row(void *context, tp_table_row *row, tp_error *err)
{
    reader *r = context;
    if (!r->has_header)
        return read_header(r, row, err);
    if (row->cells[0].text[0] == '#' ||
        strcmp(row->cells[r->time_column].text, r->header.cells[r->time_column].text) == 0)
        return TP_OK; /* A comment, or the header again where two files were joined. */
    if (row->count > r->header.count)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has %d cells, and the header %d: put values that hold '%c' in quotes",
                       row->count, r->header.count, row->separator);
    if (r->is_export)
        TP_TRY(keep_to_one_case(r, row->cells[0].text, err));
    for (int axis = 0; axis < r->axis_count; axis++) {
        char *text = row->cells[r->columns[axis]].text;
        if (!text[0])
            return tp_fail(err, TP_ERR_INPUT, "%s has no value: give one, or delete the row",
                           r->cells[axis].name);
        if (row->separator == ';')
            TP_TRY(mend_decimal_comma(text, err));
        TP_TRY(tp_axis_append(&r->cells[axis], text, false, err));
    }
    timing *grown = tp_array_extend(r->timings, (size_t)r->count, sizeof *grown);
    if (!grown)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory");
    r->timings = grown;
    r->timings[r->count].line = row->line;
    return read_time(r, row, &r->timings[r->count++].duration_us, err);
}

/* Both spaces get the column's values, ascending, so that the order of the rows has no effect. */
static tp_status add_axis(tp_recorded *recorded, const tp_axis *cells, tp_error *err)
{
    const char **texts = calloc((size_t)cells->length, sizeof *texts);
    if (!texts)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory");
    for (int64_t i = 0; i < cells->length; i++)
        texts[i] = cells->items[i].text;
    tp_status status = tp_space_set_axis(recorded->as_read, cells->name, texts, cells->length, err);
    if (status == TP_OK) {
        const tp_axis *distinct = &recorded->as_read->axes[recorded->as_read->axis_count - 1];
        for (int64_t rank = 0; rank < distinct->length; rank++)
            texts[rank] = distinct->items[tp_axis_ranked(distinct, rank)].text;
        status = tp_space_set_axis(recorded->space, cells->name, texts, distinct->length, err);
    }
    free(texts);
    return status;
}

static tp_status index_rows(tp_recorded *recorded, const reader *r, tp_error *err)
{
    for (int64_t i = 0; i < r->count; i++) {
        tp_point point = {0};
        for (int axis = 0; axis < r->axis_count; axis++)
            tp_axis_place(&recorded->as_read->axes[axis], r->cells[axis].items[i].value,
                          &point.place[axis]);
        double duration_us = r->timings[i].duration_us;
        int64_t earlier = tp_point_set_find(&recorded->rows, &point);
        if (earlier < 0) {
            recorded->duration_us[recorded->rows.count] = duration_us;
            TP_TRY(tp_point_set_add(&recorded->rows, &point, err));
        } else if (recorded->duration_us[earlier] != duration_us &&
                   !(isnan(duration_us) && isnan(recorded->duration_us[earlier]))) {
            return tp_fail(err, TP_ERR_INPUT,
                           "line %ld: %s has another time in an earlier row: keep one of them",
                           r->timings[i].line, tp_space_label(recorded->as_read, &point).text);
        }
    }
    return TP_OK;
}

/* The same values in another space; false if that lacks one of them. */
static bool translate(const tp_space *from, const tp_point *point, const tp_space *to,
                      tp_point *result)
{
    *result = (tp_point){0};
    bool found = true;
    for (int axis = 0; found && axis < to->axis_count; axis++)
        found = tp_axis_place(&to->axes[axis], tp_space_value(from, axis, point->place[axis]),
                              &result->place[axis]);
    return found;
}

static int64_t row_of(const tp_recorded *recorded, const tp_point *point)
{
    tp_point as_read;
    return translate(recorded->space, point, recorded->as_read, &as_read)
               ? tp_point_set_find(&recorded->rows, &as_read)
               : -1;
}

static bool has_row(void *context, const tp_space *space, const tp_point *point, tp_label *why)
{
    (void)space;
    bool found = row_of(context, point) >= 0;
    if (!found)
        memcpy(why->text, why_absent, sizeof why_absent);
    return found;
}

static bool point_of_row(void *context, int64_t index, tp_point *point)
{
    const tp_recorded *recorded = context;
    return translate(recorded->as_read, &recorded->rows.points[index], recorded->space, point);
}

static tp_status build(tp_recorded *recorded, const reader *r, tp_error *err)
{
    if (r->count == 0)
        return tp_fail(
            err, TP_ERR_INPUT,
            "it has no %s: a recorded space has a column for each parameter and one "
            "named time_ms, time_us, time_ns or time_s, and a row for each configuration",
            r->has_header ? "rows" : "header with a time column");
    recorded->duration_us = calloc((size_t)r->count, sizeof *recorded->duration_us);
    if (!recorded->duration_us)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory");
    TP_TRY(tp_space_create(&recorded->space, err));
    TP_TRY(tp_space_create(&recorded->as_read, err));
    for (int axis = 0; axis < r->axis_count; axis++)
        TP_TRY(add_axis(recorded, &r->cells[axis], err));
    TP_TRY(index_rows(recorded, r, err));
    tp_space_set_check(recorded->space, has_row, recorded);
    recorded->space->roster =
        (tp_roster){.count = recorded->rows.count, .point = point_of_row, .why_absent = why_absent};
    return TP_OK;
}

tp_status tp_recorded_read(const char *path, tp_recorded **recorded, tp_error *err)
{
    *recorded = calloc(1, sizeof **recorded);
    if (!*recorded)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.200s'", path);
    reader r = {0};
    tp_status status = tp_table_read(path, is_time_column, read_row, &r, err);
    if (status == TP_OK) {
        status = build(*recorded, &r, err);
        if (status != TP_OK)
            tp_error_prefix(err, "'%.200s'", path);
    }
    for (int axis = 0; axis < r.axis_count; axis++)
        tp_axis_free(&r.cells[axis]);
    free(r.timings);
    if (status != TP_OK) {
        tp_recorded_free(*recorded);
        *recorded = NULL;
    }
    return status;
}

void tp_recorded_free(tp_recorded *recorded)
{
    if (!recorded)
        return;
    tp_space_free(recorded->space);
    tp_space_free(recorded->as_read);
    tp_point_set_free(&recorded->rows);
    free(recorded->duration_us);
    free(recorded);
}

tp_space *tp_recorded_space(tp_recorded *recorded)
{
    return recorded->space;
}

double tp_recorded_duration_us(const tp_recorded *recorded, const tp_point *point)
{
    int64_t row = row_of(recorded, point);
    return row < 0 ? NAN : recorded->duration_us[row];
}

double tp_recorded_best_us(const tp_recorded *recorded)
{
    double best_us = NAN;
    for (int64_t i = 0; i < recorded->space->legal.count; i++)
        best_us =
            fmin(best_us, tp_recorded_duration_us(recorded, &recorded->space->legal.points[i]));
    return best_us;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    do {
        hash ^= (unsigned char)*text;
        hash = tp_random_next(&hash);
    } while (*text++);
    return hash;
}

/* Sums, so that the order of neither the rows nor the columns counts. */
uint64_t tp_recorded_identity(const tp_recorded *recorded)
{
    const tp_space *space = recorded->as_read;
    uint64_t identity = 0;
    for (int64_t row = 0; row < recorded->rows.count; row++) {
        uint64_t sum = 0;
        for (int axis = 0; axis < space->axis_count; axis++)
            sum += hash_text(hash_text(0, space->axes[axis].name),
                             space->axes[axis].items[recorded->rows.points[row].place[axis]].text);
        tp_label time;
        TP_TEXT_SET(time.text, "%.12g", recorded->duration_us[row]);
        identity += hash_text(sum, time.text);
    }
    return identity;
}
