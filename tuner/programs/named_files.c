#include "tuner/programs/named_files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text.h"
#include "tuner/hash.h"

typedef struct {
    char path[PATH_MAX];
    struct stat info;
} named_file;

static bool is_file(named_file *file)
{
    return stat(file->path, &file->info) == 0 && S_ISREG(file->info.st_mode);
}

static bool find_program(const char *name, named_file *file)
{
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        size_t length = strcspn(folders, ":");
        TP_TEXT_SET(file->path, "%.*s%s%s", (int)length, folders, length ? "/" : "", name);
        if (is_file(file) && file->info.st_mode & 0111)
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool find_file(const char *word, bool is_program, named_file *file)
{
    if (is_program && !strchr(word, '/'))
        return find_program(word, file);
    TP_TEXT_SET(file->path, "%s", word);
    const char *equals = strchr(word, '=');
    if (!is_file(file) && equals)
        TP_TEXT_SET(file->path, "%s", equals + 1);
    return is_file(file);
}

static void mix_state(uint64_t *hash, const named_file *file)
{
    tp_hash_number(hash, file->info.st_ino);
    tp_hash_number(hash, (uint64_t)file->info.st_size);
    tp_hash_bytes(hash, &file->info.st_ctim, sizeof file->info.st_ctim);
}

/* A file that cannot be read may still be run, so its state has to do. */
static void mix_content(uint64_t *hash, const named_file *file)
{
    if (tp_hash_file(hash, file->path, NULL) != TP_OK)
        mix_state(hash, file);
}

static void mix_files(const tp_words *commands, int count, uint64_t slots,
                      void (*mix)(uint64_t *hash, const named_file *file), tp_file_hashes *hashes)
{
    for (int slot = 0; slot < TP_FILE_SLOTS; slot++)
        if (slots >> slot & 1)
            hashes->of_slot[slot] = 0;
    named_file file;
    int slot = 0;
    for (const tp_words *command = commands; command < commands + count; command++)
        for (int i = 0; i < command->count; i++, slot = (slot + 1) % TP_FILE_SLOTS)
            if (slots >> slot & 1 && find_file(command->words[i], i == 0, &file))
                mix(&hashes->of_slot[slot], &file);
}

tp_file_hashes tp_named_files_states(const tp_words *commands, int count)
{
    tp_file_hashes states = {0};
    mix_files(commands, count, UINT64_MAX, mix_state, &states);
    return states;
}

uint64_t tp_named_files_changed(const tp_file_hashes *before, const tp_file_hashes *after)
{
    uint64_t changed = 0;
    for (int slot = 0; slot < TP_FILE_SLOTS; slot++)
        changed |= (uint64_t)(before->of_slot[slot] != after->of_slot[slot]) << slot;
    return changed;
}

uint64_t tp_named_files_hash(tp_file_cache *cache, const tp_words *commands, int count,
                             uint64_t ignored)
{
    const tp_file_hashes states = tp_named_files_states(commands, count);
    const uint64_t stale = tp_named_files_changed(&cache->states, &states) & ~ignored;
    mix_files(commands, count, stale, mix_content, &cache->contents);
    uint64_t hash = 0;
    for (int slot = 0; slot < TP_FILE_SLOTS; slot++) {
        if (ignored >> slot & 1)
            continue;
        cache->states.of_slot[slot] = states.of_slot[slot];
        tp_hash_number(&hash, cache->contents.of_slot[slot]);
    }
    return hash;
}
