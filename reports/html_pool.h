/* A JSON value with each distinct part written once. Runs share most of their keys, reasons and
 * wording, so this takes a fraction of the room. html/data.js reads it. */
#ifndef REPORTS_HTML_POOL_H
#define REPORTS_HTML_POOL_H

#include <cJSON.h>
#include <stdio.h>

#include "tileprof/status.h"

/* Writes a list whose last entry is the value. A list within it stands for a container, and refers
 * to earlier entries by index: [-1, items...] is an array, and [keys, values...] an object.
 * Fractions keep seven digits, and the text has no '<', so it can lie in a script element. */
tp_status tp_html_write_pool(FILE *out, const cJSON *value, tp_error *err);

#endif
