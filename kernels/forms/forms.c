#include "kernels/forms/forms.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"

static const tp_form *const forms[] = {&tp_named_form, &tp_folder_form, &tp_description_form, NULL};

static const char *const detail_options[TP_DETAIL_COUNT] = {
    [TP_DETAIL_SHAPE] = "--shape",   [TP_DETAIL_DIM] = "--dim",   [TP_DETAIL_DTYPE] = "--dtype",
    [TP_DETAIL_LAYOUT] = "--layout", [TP_DETAIL_ATTR] = "--attr",
};

const tp_form *tp_form_of(const char *what)
{
    const tp_form *const *form = forms;
    while (*form && !(*form)->claims(what))
        form++;
    return *form;
}

static tp_label form_names(void)
{
    tp_label names = {""};
    for (const tp_form *const *form = forms; *form; form++)
        tp_text_append(names.text, sizeof names.text, "%s%s",
                       form == forms ? ""
                       : form[1]     ? ", "
                                     : " or ",
                       (*form)->name);
    return names;
}

static tp_status refuse_unclaimed(const char *what, tp_error *err)
{
    if (access(what, F_OK) != 0)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", what, strerror(errno));
    return tp_fail(err, TP_ERR_INPUT,
                   "'%.200s' is no kind of file that can be run: name %s. Data files go after "
                   "--input",
                   what, form_names().text);
}

tp_status tp_cases_read(const tp_request *request, tp_case_list *list, tp_error *err)
{
    *list = (tp_case_list){0};
    const tp_form *form = tp_form_of(request->what);
    if (!form)
        return refuse_unclaimed(request->what, err);
    for (tp_detail detail = 0; detail < TP_DETAIL_COUNT; detail++)
        if (request->details[detail].count > 0 && !(form->details >> detail & 1))
            return tp_fail(err, TP_ERR_INPUT,
                           "%s does not apply to '%.200s', which describes its own cases: leave "
                           "it out, or name an operator",
                           detail_options[detail], request->what);
    tp_status status = form->read(request, list, err);
    if (status != TP_OK)
        tp_case_list_free(list);
    return status;
}
