/* The frame round the views: title, tabs, footer and help, and which run and view are showing. */
#ifndef TUI_VIEWS_VIEWER_H
#define TUI_VIEWS_VIEWER_H

#include "tui/views/grid.h"

typedef struct tp_viewer tp_viewer;

/* The profile has an application or a run. It and `name` outlive the viewer. NULL when out of
 * memory. */
tp_viewer *tp_viewer_open(const tp_profile *profile, const char *name);
void tp_viewer_close(tp_viewer *viewer);

void tp_viewer_draw(tp_viewer *viewer, const tp_grid *grid);

/* Takes a key as keys.h numbers them, after a draw. Returns false for quit. */
bool tp_viewer_press(tp_viewer *viewer, int key);

#endif
