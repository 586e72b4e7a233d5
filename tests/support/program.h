/* Runs the built program, which TILEPROF_PROGRAM names, as a user would. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include <stdbool.h>

#include "tests/support/test.h"

/* A test that runs with a new, empty temporary folder as its working directory, and with
 * TILEPROF_STORE unset. The folder is removed afterwards. */
#define FOLDER_TEST(name)                                                                          \
    cmocka_unit_test_setup_teardown(name, tp_test_folder_enter, tp_test_folder_leave)

int tp_test_folder_enter(void **state);
int tp_test_folder_leave(void **state);

/* Writing creates the folders on the way. What is read ends in a NUL, and stays valid until the
 * test's folder is left; `length` may be NULL. */
void tp_test_write(const char *path, const char *text);
void tp_test_write_bytes(const char *path, const void *bytes, size_t length);
const char *tp_test_read(const char *path, size_t *length);
bool tp_test_exists(const char *path);

typedef struct {
    int status;            /* The exit status; 128 plus the signal if one ended it. */
    const char *out, *err; /* Valid until the test's folder is left. */
} tp_test_result;

/* Runs a line of `sh`, in which `tileprof` is the program under test. stdin is /dev/null. */
tp_test_result tp_test_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a line that must exit with `status`, and shows what it printed if it does not. */
tp_test_result tp_test_expect(int status, const char *line);

/* Requires exit status 2, nothing on stdout, and `message_part` on stderr. */
void tp_test_refuses(const char *line, const char *message_part);

#endif
