/* Writes a trace like msprof's into a temporary folder, and times its opening.
 * Usage: traces [EVENTS]. docs/traces.md has the figures. */
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/random.h"
#include "core/text.h"
#include "reports/msprof/trace.h"

#define TS "\"ts\": \"%" PRId64 ".%03" PRId64 "\""
#define US(ns) (ns) / 1000, (ns) % 1000

enum { EVENTS_PER_LAUNCH = 6, KERNEL_NAMES = 2000, STREAMS = 4 };

static void put_launch(FILE *out, int64_t launch, uint64_t *seed)
{
    const int64_t host_ns = INT64_C(1778059616768656843) + launch * 40000,
                  device_ns = host_ns + 25000;
    const int kernel = (int)(tp_random_next(seed) % KERNEL_NAMES), stream = (int)(launch % STREAMS);
    const double us = (double)(tp_random_next(seed) % 30000) / 1000;
    fprintf(out,
            "{\"ph\": \"X\", \"name\": \"aten::op%d\", \"pid\": 50, \"tid\": 50, " TS
            ", \"dur\": 20.5, \"cat\": \"cpu_op\", \"args\": {\"Sequence number\": -1, "
            "\"Fwd thread id\": 0}}, ",
            kernel % 100, US(host_ns));
    fprintf(out,
            "{\"name\": \"Node@launch\", \"pid\": 50, \"tid\": 50, " TS
            ", \"dur\": 12.77012757357446, \"args\": {\"Thread Id\": 50, \"Mode\": \"launch\", "
            "\"level\": \"node\", \"id\": \"0\", \"item_id\": \"0\", \"connection_id\": %" PRId64
            "}, \"ph\": \"X\"}, ",
            US(host_ns + 2000), launch);
    fprintf(out,
            "{\"name\": \"aclnnOp%d_OpAiCore_Op%d\", \"pid\": 800, \"tid\": %d, " TS
            ", \"dur\": %.3f, \"args\": {\"Model Id\": 4294967295, \"Task Type\": \"AI_CORE\", "
            "\"Physic Stream Id\": %d, \"Task Id\": %" PRId64 ", \"Batch Id\": 0, \"Subtask Id\": "
            "4294967295, \"connection_id\": %" PRId64 "}, \"ph\": \"X\"}, ",
            kernel, kernel % 100, stream, US(device_ns), us, stream, launch % 65536, launch);
    fprintf(out,
            "{\"name\": \"Computing\", \"pid\": 4376751100, \"tid\": 0, " TS
            ", \"dur\": %.3f, \"ph\": \"X\"}, ",
            US(device_ns), us);
    for (int end = 0; end < 2; end++)
        fprintf(out,
                "{\"name\": \"HostToDevice%" PRId64
                "\", \"ph\": \"%c\", \"cat\": \"HostToDevice\", "
                "\"id\": \"%" PRId64 "\", \"pid\": %d, \"tid\": %d, " TS ", \"bp\": \"e\"}, ",
                launch << 32, "sf"[end], launch << 32, end ? 800 : 50, end ? stream : 50,
                US(end ? device_ns : host_ns + 2000));
}

/* The launches come in a scattered order, and the metadata last. */
static tp_status write_trace(FILE *out, const void *context, tp_error *err)
{
    (void)err;
    const int64_t launches = (*(const int64_t *)context - 1) / EVENTS_PER_LAUNCH, prime = 15485863;
    uint64_t seed = 1;
    fputc('[', out);
    for (int64_t i = 0; i < launches; i++)
        put_launch(out, i * prime % launches, &seed);
    fputs("{\"name\": \"process_name\", \"pid\": 4376751100, \"tid\": 0, \"args\": {\"name\": "
          "\"Overlap Analysis\"}, \"ph\": \"M\"}]",
          out);
    return TP_OK;
}

static tp_status measure(const char *path, tp_error *err)
{
    tp_profile profile = {0};
    const int64_t start_ns = tp_clock_ns();
    TP_TRY(tp_trace_load(&path, 1, &(tp_trace_options){0}, &profile.trace, err));
    tp_status status = tp_trace_add_runs(&profile.trace, &profile, err);
    const double seconds = (double)(tp_clock_ns() - start_ns) / 1e9;
    const struct mallinfo2 heap = mallinfo2();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (status == TP_OK)
        printf("%" PRId64 " events, %.0f MB: opened in %.2f s; peak memory %.0f MB (the whole "
               "process, so a bound on the heap); heap kept %.0f MB\n",
               profile.trace.trace->event_count, (double)profile.trace.trace->files[0].bytes / 1e6,
               seconds, (double)usage.ru_maxrss * 1024 / 1e6,
               (double)(heap.uordblks + heap.hblkhd) / 1e6);
    tp_profile_free(&profile);
    return status;
}

int main(int argc, char **argv)
{
    int64_t events = 1000000;
    if (argc > 2 ||
        (argc == 2 && (!tp_text_to_int(argv[1], &events) || events < 10 || events > 100000000))) {
        fputs("usage: traces [EVENTS], from 10 to 100000000\n", stderr);
        return 2;
    }
    char folder[4096], path[4200];
    const char *temporary = getenv("TMPDIR");
    TP_TEXT_SET(folder, "%s/tileprof-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        perror(folder);
        return 1;
    }
    TP_TEXT_SET(path, "%s/trace_view.json", folder);
    tp_error err;
    bool done =
        tp_file_replace(path, write_trace, &events, &err) == TP_OK && measure(path, &err) == TP_OK;
    if (!done)
        fprintf(stderr, "%s\n", err.message);
    unlink(path);
    rmdir(folder);
    return !done;
}
