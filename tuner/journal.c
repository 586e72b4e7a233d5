/* The file is named after what is tuned, and its first line holds the conditions. So a changed
 * kernel finds the old journal and starts it afresh, and none is left behind. */
#include "tuner/journal.h"

#include <cJSON.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"
#include "tuner/hash.h"
#include "tuner/strategies/search.h"

static const char format_name[] = "tileprof-journal";
enum { VERSION = 1 };

static void name_file(tp_journal *journal, const char *store_path, uint64_t name)
{
    TP_TEXT_SET(journal->path, "%s.%s.journal", store_path, tp_hash_label(name).text);
}

static tp_status fail_io(const tp_journal *journal, tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot keep the journal '%.300s': %s", journal->path,
                   strerror(errno));
}

static const char *text_at(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? text : "";
}

/* NaN when there is none. */
static double number_at(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

/* Takes over `line`. It goes out in one write, so a kill can cut only the last. */
static tp_status write_line(tp_journal *journal, cJSON *line, tp_error *err)
{
    char *text = cJSON_PrintUnformatted(line);
    bool written = text && fprintf(journal->file, "%s\n", text) > 0 && fflush(journal->file) == 0;
    tp_status status = written ? TP_OK : fail_io(journal, err);
    cJSON_free(text);
    cJSON_Delete(line);
    return status;
}

static tp_status append(tp_journal *journal, const tp_subject *subject,
                        const tp_trial_record *record, bool overrules, tp_error *err)
{
    if (!journal->file)
        return TP_OK;
    const tp_entrant *entrant = &record->entrant;
    cJSON *line = cJSON_CreateObject(), *config = cJSON_AddObjectToObject(line, "config");
    for (int axis = 0; axis < tp_space_axis_count(subject->space); axis++)
        cJSON_AddStringToObject(
            config, tp_space_axis_name(subject->space, axis),
            tp_space_text(subject->space, axis, entrant->candidate.point.place[axis]).text);
    cJSON_AddStringToObject(line, "status", tp_trial_status_names[entrant->status]);
    if (entrant->status == TP_TRIAL_OK) {
        cJSON_AddNumberToObject(line, "cost", record->cost);
        cJSON_AddNumberToObject(line, "median", entrant->duration.median_us);
        cJSON_AddBoolToObject(line, "unitless", entrant->unitless);
        cJSON_AddNumberToObject(line, "samples", (double)entrant->duration.samples);
        cJSON_AddNumberToObject(line, "sample_seconds", entrant->sample_seconds);
    } else {
        cJSON_AddStringToObject(line, "detail", entrant->detail);
    }
    if (overrules)
        cJSON_AddTrueToObject(line, "overrules");
    cJSON_AddStringToObject(line, "files", tp_hash_label(entrant->stamp.hash).text);
    cJSON_AddStringToObject(line, "files_ignored", tp_hash_label(entrant->stamp.ignored).text);
    tp_status status = write_line(journal, line, err);
    journal->has_trials |= status == TP_OK;
    if (status != TP_OK)
        tp_journal_close(journal);
    return status;
}

tp_status tp_journal_append(tp_journal *journal, const tp_subject *subject,
                            const tp_trial_record *record, tp_error *err)
{
    return append(journal, subject, record, false, err);
}

tp_status tp_journal_disqualify(tp_journal *journal, const tp_subject *subject,
                                const tp_entrant *entrant, tp_error *err)
{
    return append(journal, subject, &(tp_trial_record){.entrant = *entrant}, true, err);
}

static bool read_record(const cJSON *line, const tp_space *space, tp_trial_record *record)
{
    tp_point_reader reader = {.space = space};
    const cJSON *config = cJSON_GetObjectItemCaseSensitive(line, "config"), *setting;
    const int status =
        tp_name_index(text_at(line, "status"), tp_trial_status_names, TP_TRIAL_STATUS_COUNT);
    if (!cJSON_IsObject(config) || status < 0)
        return false;
    cJSON_ArrayForEach (setting, config)
        tp_point_reader_take(&reader, setting->string, cJSON_GetStringValue(setting));
    *record = (tp_trial_record){
        .entrant = {.candidate.point = reader.point,
                    .stamp = {.hash = strtoull(text_at(line, "files"), NULL, 16),
                              .ignored = strtoull(text_at(line, "files_ignored"), NULL, 16)}}};
    tp_entrant *entrant = &record->entrant;
    if (status != TP_TRIAL_OK) {
        tp_entrant_fail(entrant, (tp_trial_status)status, "%s", text_at(line, "detail"));
        return tp_point_reader_is_legal(&reader);
    }
    double median = number_at(line, "median"), samples = number_at(line, "samples");
    record->cost = number_at(line, "cost");
    entrant->sample_seconds = number_at(line, "sample_seconds");
    if (!tp_cost_is_sound(median) || !tp_cost_is_sound(record->cost) ||
        !(samples >= 1 && samples <= INT_MAX && entrant->sample_seconds >= 0))
        return false;
    entrant->duration = tp_duration_of(&median, 1);
    entrant->duration.samples = (int64_t)samples;
    entrant->unitless = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(line, "unitless"));
    return tp_point_reader_is_legal(&reader);
}

/* A line that makes no sense costs only its own trial. */
static tp_status take_record(tp_journal *journal, const cJSON *line, tp_subject *subject,
                             tp_trial_log *log, tp_error *err)
{
    tp_trial_record record;
    journal->has_trials = true;
    if (!read_record(line, subject->space, &record))
        return TP_OK;
    const tp_entrant *entrant = &record.entrant;
    if (subject->kind->is_current &&
        !subject->kind->is_current(subject, &entrant->candidate.point, entrant->stamp))
        journal->discarded = true;
    else if (cJSON_HasObjectItem(line, "overrules") && tp_trial_log_find(log, &entrant->candidate))
        tp_trial_log_disqualify(log, entrant);
    else
        return tp_trial_log_add(log, &record, err);
    return TP_OK;
}

static tp_status check_header(tp_journal *journal, const cJSON *line, const tp_subject *subject,
                              tp_error *err)
{
    const bool is_journal = strcmp(text_at(line, "format"), format_name) == 0;
    const double version = number_at(line, "version");
    if (is_journal && version > VERSION) {
        journal->has_trials = true;
        return tp_fail(err, TP_ERR_INPUT,
                       "the journal '%.300s' has version %g, and tileprof " TP_VERSION
                       " reads version %d: use a newer tileprof, or delete it",
                       journal->path, version, VERSION);
    }
    journal->discarded =
        !is_journal || version != VERSION ||
        strcmp(text_at(line, "conditions"), tp_hash_label(subject->conditions).text) != 0;
    return TP_OK;
}

/* Sets `*kept_bytes` to where the next line goes: 0 unless the header holds. */
static tp_status read_lines(tp_journal *journal, tp_subject *subject, tp_trial_log *log,
                            off_t *kept_bytes, tp_error *err)
{
    char *text = NULL;
    size_t room = 0;
    tp_status status = TP_OK;
    for (ssize_t length; status == TP_OK && (length = getline(&text, &room, journal->file)) > 0 &&
                         text[length - 1] == '\n';
         *kept_bytes += length) {
        cJSON *line = cJSON_Parse(text);
        status = *kept_bytes ? take_record(journal, line, subject, log, err)
                             : check_header(journal, line, subject, err);
        cJSON_Delete(line);
        if (*kept_bytes == 0 && journal->discarded)
            break;
    }
    free(text);
    return status;
}

tp_status tp_journal_open(tp_journal *journal, const char *store_path, tp_subject *subject,
                          tp_trial_log *log, tp_error *err)
{
    *journal = (tp_journal){0};
    name_file(journal, store_path, subject->name);
    /* The name can be foretold, so in a shared folder a link by that name must not be followed. */
    int descriptor =
        open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_io(journal, err);
    /* Unlike flock's, this lock is not shared with the children, which outlive a kill briefly. */
    if (lockf(descriptor, F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN)) {
        close(descriptor);
        return TP_OK;
    }
    journal->file = fdopen(descriptor, "a+");
    if (!journal->file) {
        close(descriptor);
        return fail_io(journal, err);
    }
    off_t kept_bytes = 0;
    rewind(journal->file);
    TP_TRY(read_lines(journal, subject, log, &kept_bytes, err));
    if (ftruncate(descriptor, kept_bytes) != 0 || fseek(journal->file, 0, SEEK_END) != 0)
        return fail_io(journal, err);
    if (kept_bytes > 0)
        return TP_OK;
    cJSON *header = cJSON_CreateObject();
    cJSON_AddStringToObject(header, "format", format_name);
    cJSON_AddNumberToObject(header, "version", VERSION);
    cJSON_AddStringToObject(header, "conditions", tp_hash_label(subject->conditions).text);
    return write_line(journal, header, err);
}

void tp_journal_close(tp_journal *journal)
{
    if (!journal->file)
        return;
    if (!journal->has_trials)
        unlink(journal->path);
    fclose(journal->file);
    journal->file = NULL;
}

void tp_journal_remove(const char *store_path, uint64_t name)
{
    tp_journal journal;
    name_file(&journal, store_path, name);
    unlink(journal.path);
}
