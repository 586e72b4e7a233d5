/* What the tests of the forms share: a request made in one line, and the notes that it drew. */
#ifndef TESTS_FORMS_FORMS_TEST_H
#define TESTS_FORMS_FORMS_TEST_H

#include <stdio.h>

#include "core/text.h"
#include "kernels/forms/forms.h"
#include "tests/support/program.h"

#define TEXTS(...)                                                                                 \
    {                                                                                              \
        (const char *[]){__VA_ARGS__}, TP_COUNT(((const char *[]){__VA_ARGS__}))                   \
    }

#define SHAPES(...) .details[TP_DETAIL_SHAPE] = TEXTS(__VA_ARGS__)
#define DIMS(...) .details[TP_DETAIL_DIM] = TEXTS(__VA_ARGS__)
#define DTYPE(text) .details[TP_DETAIL_DTYPE] = TEXTS(text)
#define LAYOUT(text) .details[TP_DETAIL_LAYOUT] = TEXTS(text)
#define ATTRS(...) .details[TP_DETAIL_ATTR] = TEXTS(__VA_ARGS__)
#define INPUTS(...) .input_files = TEXTS(__VA_ARGS__)

/* LIST("Add", SHAPES("8x16")) fills in `cases` and `notes`. */
#define LIST(...) list_cases((tp_request){.what = __VA_ARGS__})

static tp_case_list cases;
static char notes[4096];

__attribute__((format(printf, 1, 2))) static inline void keep_note(const char *format, ...)
{
    char line[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    tp_text_append(notes, sizeof notes, "%s\n", line);
}

static inline tp_status list_cases(tp_request request)
{
    tp_case_list_free(&cases);
    notes[0] = '\0';
    request.note = keep_note;
    return tp_cases_read(&request, &cases, &err);
}

static inline const tp_case *case_at(int64_t index)
{
    require(index < cases.count, "there is no case %d", (int)index);
    return &cases.items[index].of;
}

static inline void assert_case(int64_t index, const char *label)
{
    assert_string_equal(tp_case_label(case_at(index)).text, label);
}

#endif
