/* The text format of an application: its totals, and each case beside its replay. */
#ifndef REPORTS_TEXT_APPLICATION_H
#define REPORTS_TEXT_APPLICATION_H

#include "reports/page.h"

/* All but the title. `totals` are those of the profile's application. */
void tp_text_put_application(tp_page *page, const tp_profile *profile, const tp_op_totals *totals);

/* "8,000 calls past the limit of ..." */
tp_label tp_left_out_label(const tp_application *application, tp_left_out cause);

#endif
