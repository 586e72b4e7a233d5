/* Which run and view are showing, and where keys and the mouse go. */
#ifndef TUI_VIEWS_VIEWER_H
#define TUI_VIEWS_VIEWER_H

#include "tui/views/view.h"

typedef struct tp_viewer tp_viewer;

/* Does all the work that grows with the profile, so that no key has to. `whole` has no run, and is
 * copied. NULL when out of memory. */
tp_viewer *tp_viewer_open(const tp_subject *whole);
void tp_viewer_close(tp_viewer *viewer);

/* Shows that a trace is loading, and how much of it is read. */
void tp_viewer_show_progress(tp_viewer *viewer, int64_t done_bytes, int64_t total_bytes);
void tp_viewer_show_failure(tp_viewer *viewer, const char *message);

/* Takes over from a viewer of the same profile with its trace, and closes that one. Views that do
 * not read the trace stay as the user left them. */
void tp_viewer_absorb(tp_viewer *viewer, tp_viewer *fuller);

void tp_viewer_draw(tp_viewer *viewer, const tp_grid *grid);

/* Each comes after a draw, and returns false for quit. Keys are as keys.h numbers them. */
bool tp_viewer_press(tp_viewer *viewer, int key);
bool tp_viewer_point(tp_viewer *viewer, tp_mouse mouse);

#endif
