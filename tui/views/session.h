/* A viewer and what it shows. The tables are read first; a trace loads on a second thread. */
#ifndef TUI_VIEWS_SESSION_H
#define TUI_VIEWS_SESSION_H

#include "tui/views/viewer.h"

typedef struct tp_session tp_session;

/* `baseline` is a path to compare with, or NULL. On failure there is nothing to close. */
tp_status tp_session_open(const char *path, const char *baseline, const tp_selection *selection,
                          tp_session **session, tp_error *err);

/* Does not wait for a trace: the thread that is loading it stops, and frees the session. */
void tp_session_close(tp_session *session);

tp_viewer *tp_session_viewer(const tp_session *session);

/* Those of the load so far, each ending in a newline. */
const char *tp_session_warnings(const tp_session *session);

/* Gives the viewer the progress, or the trace once it has loaded. A trace that cannot be read is a
 * failure only if there is nothing else to show. */
tp_status tp_session_update(tp_session *session, bool *loading, tp_error *err);

#endif
