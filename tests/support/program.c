#include "tests/support/program.h"

#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"

enum { MAX_FILE_BYTES = 1 << 28, MAX_TEXTS = 4096 };

/* Holds the test's folder, `work`, and beside it what the test should not see. */
static char root[PATH_MAX];
static char start_folder[PATH_MAX];
static char *texts[MAX_TEXTS];
static int text_count;

typedef struct {
    char text[PATH_MAX];
} path_text;

static path_text under_root(const char *name)
{
    path_text path;
    TP_TEXT_SET(path.text, "%s/%s", root, name);
    return path;
}

/* A link on PATH rather than a shell function, so that other programs can start it too. */
static bool link_program(void)
{
    const char *named = getenv("TILEPROF_PROGRAM");
    char program[PATH_MAX];
    if (!named || !realpath(named, program))
        return true; /* Only tp_test_shell needs it, and says so. */
    return symlink(program, under_root("tileprof").text) == 0;
}

int tp_test_folder_enter(__attribute__((unused)) void **state)
{
    const char *temporary = getenv("TMPDIR");
    TP_TEXT_SET(root, "%s/tileprof-test-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    bool entered = getcwd(start_folder, sizeof start_folder) && mkdtemp(root) && link_program() &&
                   tp_folder_create(under_root("work").text, NULL) == TP_OK &&
                   chdir(under_root("work").text) == 0 && unsetenv("TILEPROF_STORE") == 0;
    return entered ? 0 : -1;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *info,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk)
{
    return remove(path);
}

int tp_test_folder_leave(__attribute__((unused)) void **state)
{
    while (text_count > 0)
        free(texts[--text_count]);
    return chdir(start_folder) == 0 ? nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : -1;
}

void tp_test_write_bytes(const char *path, const void *bytes, size_t length)
{
    const char *slash = strrchr(path, '/');
    if (slash) {
        path_text folder;
        TP_TEXT_SET(folder.text, "%.*s", (int)(slash - path), path);
        assert_ok(tp_folder_create(folder.text, &err));
    }
    FILE *out = fopen(path, "wb");
    require(out, "cannot write %s", path);
    size_t written = fwrite(bytes, 1, length, out);
    require(fclose(out) == 0 && written == length, "cannot write %s", path);
}

void tp_test_write(const char *path, const char *text)
{
    tp_test_write_bytes(path, text, strlen(text));
}

const char *tp_test_read(const char *path, size_t *length)
{
    size_t unwanted;
    require(text_count < MAX_TEXTS, "too many files read in one test");
    assert_ok(
        tp_file_read(path, MAX_FILE_BYTES, &texts[text_count], length ? length : &unwanted, &err));
    return texts[text_count++];
}

bool tp_test_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

tp_test_result tp_test_shell(const char *format, ...)
{
    require(tp_test_exists(under_root("tileprof").text),
            "set TILEPROF_PROGRAM to the built program, and list the test with FOLDER_TEST");
    char *line;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&line, format, args);
    va_end(args);
    require(length >= 0, "out of memory");

    char script[] = "PATH=$1:$PATH; exec </dev/null >\"$1/out\" 2>\"$1/err\"; eval \"$2\"";
    char *argv[] = {"sh", "-c", script, "sh", root, line, NULL};
    pid_t child;
    int status = 0;
    bool ran = posix_spawnp(&child, "sh", NULL, NULL, argv, environ) == 0 &&
               waitpid(child, &status, 0) == child;
    free(line);
    require(ran, "cannot run sh");
    return (tp_test_result){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = tp_test_read(under_root("out").text, NULL),
        .err = tp_test_read(under_root("err").text, NULL),
    };
}

tp_test_result tp_test_expect(int status, const char *line)
{
    tp_test_result result = tp_test_shell("%s", line);
    require(result.status == status, "`%s` exited with %d, not %d:\n%s%s", line, result.status,
            status, result.out, result.err);
    return result;
}

void tp_test_refuses(const char *line, const char *message_part)
{
    tp_test_result result = tp_test_expect(2, line);
    assert_contains(result.err, message_part);
    assert_string_equal(result.out, "");
}
