#include "profiler/roofs_cache.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/machine.h"
#include "core/text.h"

/* The file is this struct's bytes: only this release on this kind of machine ever reads it. */
typedef struct {
    char key[512];
    tp_roofs roofs;
} entry;

/* Home folders are shared across clusters, so the key has all that tells machines apart. */
static entry entry_of(const tp_roofs *roofs)
{
    const tp_machine *machine = tp_machine_get();
    entry e = {.roofs = *roofs};
    TP_TEXT_SET(e.key, "tileprof " TP_VERSION " roofs|%s|%ld CPUs|%ld GiB|%d L3|%s|%d threads",
                machine->model, sysconf(_SC_NPROCESSORS_ONLN),
                sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 30,
                machine->l3_instances[roofs->threads - 1], roofs->isa, roofs->threads);
    for (int level = 0; level < TP_CACHE_LEVELS; level++)
        tp_text_append(e.key, sizeof e.key, "|%" PRId64, machine->cache_bytes[level]);
    return e;
}

static bool find_folder(char folder[PATH_MAX])
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return snprintf(folder, PATH_MAX, "%s/tileprof", cache) < PATH_MAX;
    return home && home[0] && snprintf(folder, PATH_MAX, "%s/.cache/tileprof", home) < PATH_MAX;
}

static void append_file_name(char path[PATH_MAX], const entry *e)
{
    uint32_t hash = 0;
    for (const char *c = e->key; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    tp_text_append(path, PATH_MAX, "/roofs-%s-%d-%08" PRIx32 ".bin", e->roofs.isa, e->roofs.threads,
                   hash);
}

static bool is_roof(double value)
{
    return isnan(value) || (value > 0 && isfinite(value));
}

static bool is_sound(const tp_roofs *roofs)
{
    bool sound = is_roof(roofs->cold_read_gbs);
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
        for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++)
            sound &= is_roof(roofs->gbs[level][0][mix]) && is_roof(roofs->gbs[level][1][mix]);
    for (tp_peak peak = 0; peak < TP_PEAK_COUNT; peak++)
        sound &= is_roof(roofs->gops[peak]);
    return sound;
}

bool tp_roofs_load(tp_roofs *roofs)
{
    const entry wanted = entry_of(roofs);
    char path[PATH_MAX], *bytes;
    size_t length;
    if (!find_folder(path))
        return false;
    append_file_name(path, &wanted);
    if (tp_file_read(path, sizeof(entry), &bytes, &length, NULL) != TP_OK)
        return false;
    entry found = {0};
    memcpy(&found, bytes, length);
    free(bytes);
    if (length != sizeof found || strcmp(wanted.key, found.key) != 0 || !is_sound(&found.roofs))
        return false;
    memcpy(roofs->gbs, found.roofs.gbs, sizeof roofs->gbs);
    roofs->cold_read_gbs = found.roofs.cold_read_gbs;
    memcpy(roofs->gops, found.roofs.gops, sizeof roofs->gops);
    return true;
}

static tp_status write_entry(FILE *out, const void *e, tp_error *err)
{
    (void)err;
    fwrite(e, sizeof(entry), 1, out);
    return TP_OK;
}

tp_status tp_roofs_save(const tp_roofs *roofs, tp_error *err)
{
    const entry e = entry_of(roofs);
    char path[PATH_MAX];
    if (!find_folder(path))
        return tp_fail(err, TP_ERR_IO, "there is no cache folder: set XDG_CACHE_HOME or HOME");
    TP_TRY(tp_folder_create(path, err));
    append_file_name(path, &e);
    return tp_file_replace(path, write_entry, &e, err);
}

void tp_roofs_forget(void)
{
    char path[PATH_MAX];
    for (tp_isa isa = TP_ISA_BASELINE; isa < TP_ISA_RECORD; isa++)
        for (int threads = 1; threads <= tp_machine_get()->cpu_count && find_folder(path);
             threads++) {
            const tp_roofs none = tp_roofs_none(isa, threads);
            const entry e = entry_of(&none);
            append_file_name(path, &e);
            unlink(path);
        }
}
