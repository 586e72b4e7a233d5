#include "core/topology.h"

#include <dirent.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"
#include "tileprof/plan.h"

#define CPU_FOLDER "%s/sys/devices/system/cpu/cpu%d"

/* The first line of a file, or "" when there is none. */
__attribute__((format(printf, 1, 2))) static tp_label read_line(const char *format, ...)
{
    char path[PATH_MAX], *text;
    va_list args;
    va_start(args, format);
    vsnprintf(path, sizeof path, format, args);
    va_end(args);
    size_t length;
    tp_label line = {""};
    if (tp_file_read(path, 1 << 16, &text, &length, NULL) == TP_OK)
        TP_TEXT_SET(line.text, "%.*s", (int)strcspn(text, "\n"), text);
    free(text);
    return line;
}

static int64_t leading_number(const char *text, int64_t otherwise)
{
    char *end;
    int64_t value = strtoll(text, &end, 10);
    return end == text ? otherwise : value;
}

int tp_topology_allowed(int cpus[TP_MAX_THREADS])
{
    /* The main thread's set: the thread that happens to call first may be pinned to one CPU. */
    cpu_set_t set;
    int count = 0;
    if (sched_getaffinity(getpid(), sizeof set, &set) == 0)
        for (int cpu = 0; cpu < CPU_SETSIZE && count < TP_MAX_THREADS; cpu++)
            if (CPU_ISSET(cpu, &set))
                cpus[count++] = cpu;
    if (count == 0)
        cpus[count++] = 0;
    return count;
}

static int64_t node_of(const char *root, int cpu)
{
    char path[PATH_MAX];
    TP_TEXT_SET(path, CPU_FOLDER, root, cpu);
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    int64_t node = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, "node", 4) == 0)
            node = leading_number(entry->d_name + 4, node);
    closedir(folder);
    return node;
}

/* What one cgroup allows, read from either version's files; INT64_MAX when it sets no limit. */
typedef int64_t (*group_limit)(const char *folder, bool version_2);

static int64_t cpus_paid_for(const char *folder, bool version_2)
{
    tp_label quota = read_line(version_2 ? "%s/cpu.max" : "%s/cpu.cfs_quota_us", folder);
    tp_label period = version_2 ? quota : read_line("%s/cpu.cfs_period_us", folder);
    int64_t quota_us = leading_number(quota.text, -1);
    int64_t period_us =
        leading_number(period.text + (version_2 ? strcspn(period.text, " ") : 0), -1);
    return quota_us > 0 && period_us > 0 ? tp_max(1, quota_us / period_us) : INT64_MAX;
}

/* The limit itself: much of what a group is using is page cache, which gives way. */
static int64_t bytes_allowed(const char *folder, bool version_2)
{
    tp_label limit = read_line(version_2 ? "%s/memory.max" : "%s/memory.limit_in_bytes", folder);
    return leading_number(limit.text, INT64_MAX);
}

static bool lists_controller(const char *line, const char *controller)
{
    size_t length = strlen(controller);
    for (const char *at = strpbrk(line, ":"); at; at = strpbrk(at + 1, ":,"))
        if (strncmp(at + 1, controller, length) == 0 && strchr(":,", at[1 + length]))
            return true;
    return false;
}

/* The tightest limit of the process's cgroups and their ancestors. */
static int64_t tightest(const char *root, const char *controller, group_limit limit_of)
{
    char path[PATH_MAX], *text, *rest;
    size_t length;
    int64_t limit = INT64_MAX;
    TP_TEXT_SET(path, "%s/proc/self/cgroup", root);
    if (tp_file_read(path, 1 << 16, &text, &length, NULL) != TP_OK)
        return limit;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        bool version_2 = strncmp(line, "0::", 3) == 0;
        char *group = strchr(line, '/');
        if (!group || !(version_2 || lists_controller(line, controller)))
            continue;
        for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
            *cut = '\0';
            TP_TEXT_SET(path, "%s/sys/fs/cgroup/%s%s", root, version_2 ? "" : controller, group);
            limit = tp_min(limit, limit_of(path, version_2));
        }
    }
    free(text);
    return limit;
}

int64_t tp_topology_available_bytes(const char *root)
{
    static const char key[] = "MemAvailable:";
    char path[PATH_MAX], *text;
    size_t length;
    int64_t bytes = tightest(root, "memory", bytes_allowed);
    TP_TEXT_SET(path, "%s/proc/meminfo", root);
    if (tp_file_read(path, 1 << 16, &text, &length, NULL) == TP_OK && strstr(text, key))
        bytes = tp_min(bytes, leading_number(strstr(text, key) + strlen(key), 0) * 1024);
    free(text);
    return bytes;
}

static void count_l3_instances(const char *root, tp_machine *machine)
{
    int64_t groups[TP_MAX_THREADS];
    for (int i = 0, instances = 0; i < machine->cpu_count; i++) {
        groups[i] = leading_number(
            read_line(CPU_FOLDER "/cache/index3/shared_cpu_list", root, machine->cpus[i]).text, 0);
        int first = 0;
        while (groups[first] != groups[i])
            first++;
        machine->l3_instances[i] = instances += first == i;
    }
}

void tp_topology_read_cpus(const char *root, const int *allowed, int count, tp_machine *machine)
{
    enum { HOME_CORE, OTHER_CORE, SIBLING };
    int64_t cores[TP_MAX_THREADS], home = node_of(root, allowed[0]);
    int ranks[TP_MAX_THREADS];
    for (int i = 0; i < count; i++) {
        tp_label siblings =
            read_line(CPU_FOLDER "/topology/thread_siblings_list", root, allowed[i]);
        cores[i] = leading_number(siblings.text, allowed[i]);
        ranks[i] = node_of(root, allowed[i]) == home ? HOME_CORE : OTHER_CORE;
        for (int earlier = 0; earlier < i; earlier++)
            if (cores[earlier] == cores[i])
                ranks[i] = SIBLING;
    }
    machine->cpu_count = 0;
    for (int rank = HOME_CORE; rank <= SIBLING; rank++) {
        for (int i = 0; i < count; i++)
            if (ranks[i] == rank)
                machine->cpus[machine->cpu_count++] = allowed[i];
        if (rank == HOME_CORE)
            machine->default_threads =
                (int)tp_min(machine->cpu_count, tightest(root, "cpu", cpus_paid_for));
    }
    count_l3_instances(root, machine);
}

void tp_topology_read_processor(const char *root, tp_machine *machine)
{
    int cpu = machine->cpus[0];
    tp_label midr = read_line(CPU_FOLDER "/regs/identification/midr_el1", root, cpu);
    if (midr.text[0]) {
        unsigned long long bits = strtoull(midr.text, NULL, 16);
        TP_TEXT_SET(machine->vendor, "implementer 0x%02llx", bits >> 24 & 0xff);
        TP_TEXT_SET(machine->model, "%s part 0x%03llx", machine->vendor, bits >> 4 & 0xfff);
    }
    for (int index = 0;; index++) {
        int64_t level =
            leading_number(read_line(CPU_FOLDER "/cache/index%d/level", root, cpu, index).text, 0);
        if (level <= 0)
            return;
        tp_label type = read_line(CPU_FOLDER "/cache/index%d/type", root, cpu, index);
        int64_t kib =
            leading_number(read_line(CPU_FOLDER "/cache/index%d/size", root, cpu, index).text, 0);
        if (level <= TP_CACHE_LEVELS && kib > 0 && strcmp(type.text, "Instruction") != 0)
            machine->cache_bytes[level - 1] = kib * 1024;
    }
}
