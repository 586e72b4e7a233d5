/* The text format of an application: its totals, and each case beside its replay. */
#ifndef REPORTS_TEXT_APPLICATION_H
#define REPORTS_TEXT_APPLICATION_H

#include "reports/page.h"

/* All but the title. `totals` are those of the profile's application. */
void tp_text_put_application(tp_page *page, const tp_profile *profile, const tp_op_totals *totals);

/* The same, for an application that was read from tables or a trace. */
void tp_text_put_capture(tp_page *page, const tp_profile *profile, const tp_op_totals *totals);

/* Their tables of totals. A tally with no `whole` has no share, and the last line says how many of
 * `count` rows were not `shown`. */
enum { TP_TEXT_MOST_ROWS = 20 };
void tp_text_put_heading(tp_page *page, const char *name, const char *counted, const char *share);
void tp_text_put_tally(tp_page *page, const char *name, const tp_tally *tally,
                       const tp_tally *whole);
void tp_text_put_rest(tp_page *page, int count, int shown, const char *noun);
void tp_text_put_ranges(tp_page *page, const tp_timeline *timeline, const char *title);

/* "8,000 calls past the limit of ..." */
tp_label tp_left_out_label(const tp_application *application, tp_left_out cause);

#endif
