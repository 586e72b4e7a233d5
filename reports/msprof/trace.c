#include "reports/msprof/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/msprof/trace_draft.h"

typedef struct {
    tp_draft draft;
    const tp_trace_options *options;
    int64_t total_bytes;
} loader;

void tp_draft_warn(tp_draft *draft, const char *format, ...)
{
    char sentence[sizeof draft->trace->warning], *warning = draft->trace->warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    tp_text_append(warning, sizeof sentence, "%s%s", warning[0] ? " " : "", sentence);
}

void tp_draft_free(tp_draft *draft)
{
    for (int64_t i = 0; i < draft->tracks.count; i++) {
        free(draft->tracks.items[i].spans.items);
        free(draft->tracks.items[i].marks.items);
    }
    for (int64_t i = 0; i < draft->series.count; i++)
        free(draft->series.items[i].items);
    tp_keys_free(&draft->pids);
    tp_keys_free(&draft->tids);
    tp_keys_free(&draft->series_names);
    tp_keys_free(&draft->names);
    tp_keys_free(&draft->categories);
    free(draft->processes.items);
    free(draft->tracks.items);
    free(draft->series.items);
    free(draft->flow_ends.items);
    free(draft->flows.items);
}

static tp_status on_event(void *context, const cJSON *event, int64_t offset, int64_t bytes,
                          tp_error *err)
{
    return tp_draft_take_event(&((loader *)context)->draft, event, offset, bytes, err);
}

static tp_status on_member(void *context, const char *key, const cJSON *value, tp_error *err)
{
    return tp_draft_take_member(&((loader *)context)->draft, key, value, err);
}

static tp_status on_progress(void *context, int64_t done_bytes, tp_error *err)
{
    const loader *l = context;
    const tp_trace_options *options = l->options;
    done_bytes = tp_min(l->draft.file_start + done_bytes, l->total_bytes);
    if (options->progress && !options->progress(options->context, done_bytes, l->total_bytes))
        return tp_fail(err, TP_ERR_IO, "loading was cancelled");
    return TP_OK;
}

static int64_t modified_ns(const struct stat *facts)
{
    return facts->st_mtim.tv_sec * INT64_C(1000000000) + facts->st_mtim.tv_nsec;
}

static tp_status list_file(tp_trace *trace, const char *path, tp_error *err)
{
    tp_trace_file *file = &trace->files[trace->file_count++];
    struct stat facts;
    if (stat(path, &facts) != 0)
        return tp_fail(err, TP_ERR_IO, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return tp_fail(err, TP_ERR_INPUT, "it is not a regular file: save the trace to one");
    file->bytes = facts.st_size;
    file->modified_ns = modified_ns(&facts);
    file->path = realpath(path, NULL);
    return file->path ? TP_OK : tp_fail(err, TP_ERR_IO, "%s", strerror(errno));
}

static int first_in_folder(const tp_trace *trace, int index)
{
    const char *path = trace->files[index].path;
    size_t length = (size_t)(strrchr(path, '/') - path) + 1;
    for (int i = 0; i < index; i++)
        if (strncmp(trace->files[i].path, path, length) == 0 &&
            !strchr(trace->files[i].path + length, '/'))
            return i;
    return index;
}

static tp_status read_file(loader *l, int index, const char *path, tp_error *err)
{
    tp_draft *draft = &l->draft;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return tp_fail(err, TP_ERR_IO, "%s", strerror(errno));
    draft->folder = first_in_folder(draft->trace, index);
    const tp_trace_sink sink = {
        .event = on_event, .member = on_member, .progress = on_progress, .context = l};
    tp_trace_faults faults;
    tp_status status = tp_trace_read_json(file, &sink, &faults, err);
    close(file);
    draft->file_start += draft->trace->files[index].bytes;
    const char *tail = path + tp_max(0, (int64_t)strlen(path) - 120);
    if (faults.cut_short)
        tp_draft_warn(draft,
                      "'%s' is cut short or breaks off at byte %" PRId64 " of %" PRId64
                      "; what comes before is loaded.",
                      tail, faults.cut_at, draft->trace->files[index].bytes);
    if (faults.damaged_count > 0)
        tp_draft_warn(
            draft, "'%s' is not JSON in %s, first at byte %" PRId64 "; the rest is loaded.", tail,
            tp_plural_label(faults.damaged_count, "place").text, faults.first_damaged_at);
    return status;
}

static void warn_of_left_out(tp_draft *draft)
{
    if (draft->untimed_count > 0)
        tp_draft_warn(draft, "Left out: %s without a usable \"ts\" or \"dur\".",
                      tp_plural_label(draft->untimed_count, "event").text);
    if (draft->unmatched_end_count > 0)
        tp_draft_warn(draft, "Left out: %s with no beginning.",
                      tp_plural_label(draft->unmatched_end_count, "end").text);
    if (draft->unsupported_count > 0)
        tp_draft_warn(draft, "Left out: %s whose \"ph\" is not read (%s).",
                      tp_plural_label(draft->unsupported_count, "event").text,
                      draft->unsupported_phases);
}

/* On failure, `*culprit` is the file to name. */
static tp_status load(loader *l, const char *const *paths, int path_count, tp_timeline *timeline,
                      int *culprit, tp_error *err)
{
    tp_draft *draft = &l->draft;
    tp_trace *trace = draft->trace = timeline->trace = calloc(1, sizeof *trace);
    if (!trace || !(trace->files = calloc((size_t)path_count, sizeof *trace->files)))
        return TP_TRACE_NO_MEMORY(err);
    trace->source = TP_IMPORTED;
    for (*culprit = 0; *culprit < path_count; ++*culprit) {
        TP_TRY(list_file(trace, paths[*culprit], err));
        l->total_bytes += trace->files[*culprit].bytes;
    }
    for (*culprit = 0; *culprit < path_count; ++*culprit)
        TP_TRY(read_file(l, *culprit, paths[*culprit], err));
    *culprit = 0;
    TP_TRY(tp_draft_pair(draft, err));
    warn_of_left_out(draft);
    TP_TRY(tp_draft_identify(draft, err));
    TP_TRY(tp_draft_select(draft, l->options, err));
    TP_TRY(on_progress(l, 0, err));
    TP_TRY(tp_draft_build(draft, timeline, err));
    if (timeline->lane_count > 0)
        return TP_OK;
    bool narrowed = l->options->has_range || l->options->has_step || l->options->has_device;
    return tp_fail(err, TP_ERR_INPUT, "it has no spans%s%s%.300s",
                   narrowed ? " in the selection: widen --time-range" : "",
                   trace->warning[0] ? ". " : "", trace->warning);
}

tp_status tp_trace_load(const char *const *paths, int path_count, const tp_trace_options *options,
                        tp_timeline *timeline, tp_error *err)
{
    *timeline = (tp_timeline){0};
    if (path_count < 1)
        return tp_fail(err, TP_ERR_INPUT, "there is no trace to load");
    loader l = {.options = options};
    int culprit = 0;
    tp_status status = load(&l, paths, path_count, timeline, &culprit, err);
    tp_draft_free(&l.draft);
    if (status != TP_OK) {
        tp_error_prefix(err, "cannot load the trace '%.200s'", paths[culprit]);
        tp_timeline_free(timeline);
    }
    return status;
}

/* Lists and objects are shown on one line, without quotes. */
static void put_value(FILE *out, const cJSON *value)
{
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value)) {
        fputs(value->valuestring    ? value->valuestring
              : cJSON_IsNull(value) ? "null"
              : cJSON_IsTrue(value) ? "true"
                                    : "false",
              out);
        return;
    }
    fputc(cJSON_IsArray(value) ? '[' : '{', out);
    for (const cJSON *item = value->child; item; item = item->next) {
        if (item->string)
            fprintf(out, "%s: ", item->string);
        put_value(out, item);
        fputs(item->next ? ", " : "", out);
    }
    fputc(cJSON_IsArray(value) ? ']' : '}', out);
}

static tp_status visit_arg(const cJSON *arg, tp_trace_visitor visit, void *context, tp_error *err)
{
    if (arg->valuestring) {
        visit(context, arg->string, arg->valuestring);
        return TP_OK;
    }
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return TP_TRACE_NO_MEMORY(err);
    put_value(out, arg);
    bool written = fclose(out) == 0;
    if (written)
        visit(context, arg->string, text);
    free(text);
    return written ? TP_OK : TP_TRACE_NO_MEMORY(err);
}

tp_status tp_trace_details(const tp_timeline *timeline, const tp_span *span, tp_trace_visitor visit,
                           void *context, tp_error *err)
{
    const tp_trace *trace = timeline->trace;
    if (!trace || span->event_bytes == 0)
        return TP_OK;
    const tp_trace_file *source = trace->files;
    int64_t offset = span->event_offset;
    for (; source + 1 < trace->files + trace->file_count && offset >= source->bytes; source++)
        offset -= source->bytes;

    int file = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    bool unchanged = file >= 0 && fstat(file, &facts) == 0 && facts.st_size == source->bytes &&
                     modified_ns(&facts) == source->modified_ns;
    cJSON *event = unchanged ? tp_trace_read_event(file, offset, span->event_bytes) : NULL;
    if (file >= 0)
        close(file);
    if (!event)
        return tp_fail(err, TP_ERR_IO,
                       "'%.300s' has changed or gone since it was read: open it again",
                       source->path);
    tp_status status = TP_OK;
    const cJSON *args = cJSON_GetObjectItemCaseSensitive(event, "args");
    for (const cJSON *arg = cJSON_IsObject(args) ? args->child : NULL; arg && status == TP_OK;
         arg = arg->next)
        status = visit_arg(arg, visit, context, err);
    cJSON_Delete(event);
    return status;
}
