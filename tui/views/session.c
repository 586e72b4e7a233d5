#include "tui/views/session.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

typedef struct {
    char text[4096];
} warning_list;

struct tp_session {
    atomic_int owners; /* The user's thread, and the loader until it ends. */
    atomic_bool abandoned, loaded;
    _Atomic int64_t done_bytes, total_bytes;
    tp_selection selection;

    /* The user's thread has these to itself. */
    tp_profile tables;       /* A copy that owns nothing, and that the trace does not change. */
    tp_application stand_in; /* For one that is empty without its trace. */
    tp_comparison comparison;
    bool compares, loading;
    warning_list first_warnings;
    tp_viewer *viewer;

    /* And the loader these, until `loaded`. */
    tp_opened opened;
    warning_list warnings;
    tp_viewer *fuller; /* NULL if it failed. */
    tp_error failure;
};

static void keep_warning(void *context, const char *text)
{
    warning_list *list = &((tp_session *)context)->warnings;
    char line[1024];
    TP_TEXT_SET(line, "%.1000s", text);
    for (char *at = line; (at = strchr(at, '\n'));)
        *at = '?';
    if (strstr(list->text, line))
        return;
    if (strlen(list->text) + strlen(line) + 2 <= sizeof list->text)
        tp_text_append(list->text, sizeof list->text, "%s\n", line);
}

static bool note_progress(void *context, int64_t done_bytes, int64_t total_bytes)
{
    tp_session *session = context;
    session->total_bytes = total_bytes;
    session->done_bytes = done_bytes;
    return !session->abandoned;
}

static tp_open_options options_of(tp_session *session)
{
    return (tp_open_options){.selection = session->selection,
                             .warn = keep_warning,
                             .progress = note_progress,
                             .context = session};
}

static tp_status open_viewer(const tp_session *session, const tp_profile *profile,
                             const warning_list *warnings, tp_viewer **viewer, tp_error *err)
{
    *viewer =
        tp_viewer_open(&(tp_subject){.profile = profile,
                                     .comparison = session->compares ? &session->comparison : NULL,
                                     .path = session->opened.path.text,
                                     .warnings = warnings->text});
    return *viewer ? TP_OK : tp_fail(err, TP_ERR_MEMORY, "out of memory for the viewer");
}

static void release(tp_session *session)
{
    if (atomic_fetch_sub(&session->owners, 1) > 1)
        return;
    if (session->fuller)
        tp_viewer_close(session->fuller);
    tp_profile_free(&session->opened.profile);
    tp_comparison_free(&session->comparison);
    free(session);
}

/* Adopting changes nothing that an open view reads: beside tables it sets only the profile's trace,
 * and without them the viewer has only a stand-in. */
static void *load_trace(void *context)
{
    tp_session *session = context;
    const tp_open_options options = options_of(session);
    tp_timeline timeline;
    if (tp_open_trace(&session->opened, &options, &timeline, &session->failure) == TP_OK) {
        session->done_bytes = session->total_bytes;
        if (tp_open_adopt_trace(&session->opened, &timeline, &session->failure) == TP_OK)
            open_viewer(session, &session->opened.profile, &session->warnings, &session->fuller,
                        &session->failure);
    }
    session->loaded = true;
    release(session);
    return NULL;
}

static tp_status start_loading(tp_session *session, tp_error *err)
{
    /* Resizes and the like must interrupt the thread that waits for keys. Faults cannot be sent. */
    static const int faults[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    pthread_t loader;
    sigfillset(&blocked);
    for (int i = 0; i < TP_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    session->owners++;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int failure = pthread_create(&loader, NULL, load_trace, session);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        session->owners--;
        return tp_fail(err, TP_ERR_MEMORY, "cannot start a thread for the trace: %s",
                       strerror(failure));
    }
    pthread_detach(loader);
    session->loading = true;
    return TP_OK;
}

static tp_status start(tp_session *session, const char *path, const char *baseline, tp_error *err)
{
    const tp_open_options options = options_of(session);
    tp_opened opened;
    tp_comparison comparison;
    if (baseline) {
        TP_TRY(tp_comparison_open(baseline, path, &options, &comparison, err));
        session->comparison = comparison;
        session->compares = true;
    }
    TP_TRY(tp_open_tables(path, &options, &opened, err));
    session->opened = opened;
    session->stand_in.source = TP_IMPORTED;
    session->tables =
        opened.needs_trace ? (tp_profile){.application = &session->stand_in} : opened.profile;
    session->first_warnings = session->warnings;
    TP_TRY(open_viewer(session, &session->tables, &session->first_warnings, &session->viewer, err));
    return opened.trace.text[0] ? start_loading(session, err) : TP_OK;
}

tp_status tp_session_open(const char *path, const char *baseline, const tp_selection *selection,
                          tp_session **session, tp_error *err)
{
    *session = calloc(1, sizeof **session);
    if (!*session)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the viewer");
    (*session)->owners = 1;
    (*session)->selection = *selection;
    const tp_status status = start(*session, path, baseline, err);
    if (status != TP_OK)
        tp_session_close(*session);
    return status;
}

void tp_session_close(tp_session *session)
{
    session->abandoned = true;
    if (session->viewer)
        tp_viewer_close(session->viewer);
    release(session);
}

tp_viewer *tp_session_viewer(const tp_session *session)
{
    return session->viewer;
}

const char *tp_session_warnings(const tp_session *session)
{
    return session->loading ? session->first_warnings.text : session->warnings.text;
}

tp_status tp_session_update(tp_session *session, bool *loading, tp_error *err)
{
    const bool arrives = session->loading && session->loaded;
    *loading = session->loading = session->loading && !arrives;
    if (session->loading)
        tp_viewer_show_progress(session->viewer, session->done_bytes, session->total_bytes);
    if (!arrives)
        return TP_OK;
    if (session->fuller) {
        tp_viewer_absorb(session->viewer, session->fuller);
        session->fuller = NULL;
    } else if (session->tables.application != &session->stand_in) {
        tp_viewer_show_failure(session->viewer, session->failure.message);
        keep_warning(session, session->failure.message);
    } else {
        return tp_fail(err, TP_ERR_INPUT, "%s", session->failure.message);
    }
    return TP_OK;
}
