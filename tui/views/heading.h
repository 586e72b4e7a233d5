/* The top line of a screen: what is shown, and where its figures come from. */
#ifndef TUI_VIEWS_HEADING_H
#define TUI_VIEWS_HEADING_H

#include "profiler/profile.h"

typedef struct {
    tp_label title, source;
    bool wrong_results;
} tp_heading;

tp_heading tp_heading_of_whole(const tp_profile *profile);
tp_heading tp_heading_of_run(const tp_profile *profile, const tp_run *run);

#endif
