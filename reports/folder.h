/* Profile folders: what a command saves, and what `view` and `report` open. */
#ifndef REPORTS_FOLDER_H
#define REPORTS_FOLDER_H

#include <limits.h>

#include "profiler/profile.h"

#define TP_DEFAULT_OUTPUT "tileprof-out"

typedef struct {
    char text[PATH_MAX];
} tp_path;

/* Cut short, like any path that long, it names nothing. */
tp_path tp_path_join(const char *folder, const char *name);
bool tp_path_is_folder(const char *path);
bool tp_path_is_file(const char *path);

/* Whether both exist and are one file or folder. */
bool tp_path_same(const char *a, const char *b);

/* Whether it is a profile folder, or has some. */
bool tp_folder_holds_profiles(const char *path);

/* Adds a folder such as 20270102-133917-Add to `parent`, which is created if need be; NULL means
 * TP_DEFAULT_OUTPUT. The folder appears whole or not at all, and `saved` gets its path. */
tp_status tp_profile_save(const tp_profile *profile, const char *parent, tp_path *saved,
                          tp_error *err);

/* Removes what tp_profile_save wrote, and then the folder if that leaves it empty. */
void tp_profile_remove(const tp_path *folder);

/* Whether its folder gets an op_summary.csv, which takes thirty times the room of the spans. */
bool tp_profile_saves_launch_rows(const tp_profile *profile);

/* `path` is a profile folder, its profile.json, a file printed by --json, or a parent folder,
 * meaning its newest profile; NULL means TP_DEFAULT_OUTPUT. `opened` gets what it came to. On
 * failure there is nothing to free. */
tp_status tp_profile_load(const char *path, tp_profile *profile, tp_path *opened, tp_error *err);

/* Whether `file`, under any name, is one that the opened profile was loaded from. */
bool tp_profile_is_kept_in(const tp_path *opened, const char *file);

#endif
