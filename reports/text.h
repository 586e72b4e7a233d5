/* The text format on any page. */
#ifndef REPORTS_TEXT_H
#define REPORTS_TEXT_H

#include "reports/page.h"

/* All but the title. */
void tp_text_put_body(tp_page *page, const tp_run *run);

/* "passed", "FAILED" or "unchecked". */
void tp_text_put_outcome(tp_page *page, tp_outcome outcome);

/* Each is nothing for a run that lacks it. */
void tp_text_put_roofline(tp_page *page, const tp_run *run);
void tp_text_put_metrics(tp_page *page, const tp_run *run);
void tp_text_put_advice(tp_page *page, const tp_run *run);

/* The parts for a run that comes from `tune`: what was gained, and what was tried. */
void tp_text_put_gain(tp_page *page, const tp_run *run);
void tp_text_put_trials(tp_page *page, const tp_run *run);

/* As --set takes it, breaking the line after a comma if need be. */
void tp_text_put_config(tp_page *page, const tp_settings *config);

/* "45.21 us (95% interval 44.90 to 45.63)" */
void tp_text_put_duration(tp_page *page, tp_tone tone, const tp_duration *duration);

#endif
