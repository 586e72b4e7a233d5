/* A folder: the cases of every file in it that a form claims, in order of name. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text.h"
#include "kernels/forms/forms.h"

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static tp_status read_entry(const tp_request *request, const char *name, tp_case_list *list,
                            tp_error *err)
{
    char path[PATH_MAX + NAME_MAX + 1];
    bool ends_in_slash = request->what[strlen(request->what) - 1] == '/';
    TP_TEXT_SET(path, "%s%s%s", request->what, ends_in_slash ? "" : "/", name);
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return TP_OK;
    const tp_form *form = tp_form_of(path);
    if (!form || !form->is_file)
        return TP_OK;
    tp_request of_file = *request;
    of_file.what = path;
    of_file.found_in_folder = true;
    return form->read(&of_file, list, err);
}

static tp_status read_folder(const tp_request *request, tp_case_list *list, tp_error *err)
{
    struct dirent **entries;
    int count = scandir(request->what, &entries, is_visible, versionsort);
    if (count < 0)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", request->what, strerror(errno));
    tp_status status = TP_OK;
    for (int i = 0; i < count; i++) {
        if (status == TP_OK)
            status = read_entry(request, entries[i]->d_name, list, err);
        free(entries[i]);
    }
    free(entries);
    if (status == TP_OK && list->count == 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "the folder '%.300s' holds no description file: name the folder that has "
                       "the .json files directly in it",
                       request->what);
    return status;
}

const tp_form tp_folder_form = {
    .name = "a folder of descriptions",
    .claims = is_folder,
    .read = read_folder,
};
