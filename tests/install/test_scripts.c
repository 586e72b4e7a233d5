/* The scripts behind `make test`, on an imitation of a bare machine: a PATH with only stand-ins.
 * Run it from the top of the checkout. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "tests/support/program.h"

#define PACKAGES "PATH=$PWD/bin CC=cc PKG_CONFIG=pkg-config /bin/sh mk/packages.sh "
#define RUN_TESTS "sh mk/run-tests.sh "

static char checkout[PATH_MAX];

static void script(const char *path, const char *body)
{
    char text[512];
    TP_TEXT_SET(text, "#!/bin/sh\n%s\n", body);
    tp_test_write(path, text);
    assert_int_equal(chmod(path, 0755), 0);
}

static void link_scripts(void)
{
    char folder[PATH_MAX + 8];
    TP_TEXT_SET(folder, "%s/mk", checkout);
    assert_int_equal(symlink(folder, "mk"), 0);
}

/* No library is there until apt-get has installed something. */
static void imitate_debian(const char *architecture, int user)
{
    link_scripts();
    tp_label body;
    TP_TEXT_SET(body.text,
                "echo %s-linux-gnu; [ \"$1\" = -E ] || exit 0\n"
                "read -r line; [ \"$line\" != '#include <csv.h>' ] || [ -e installed ]",
                architecture);
    script("bin/cc", body.text);
    TP_TEXT_SET(body.text, "echo %d", user);
    script("bin/id", body.text);
    script("bin/make", "");
    script("bin/tmux", "");
    script("bin/mpirun", "");
    script("bin/env", "shift; \"$@\"");
    script("bin/sudo", "echo sudo >>calls; \"$@\"");
    script("bin/apt-get", "echo \"$*\" >>calls; [ \"$1\" != install ] || : >installed");
    script("bin/pkg-config", "[ -e installed ]");
}

TEST(check_names_what_is_missing_and_installs_nothing)
{
    imitate_debian("x86_64", 0);
    assert_string_equal(tp_test_expect(1, PACKAGES "check build").err,
                        "Missing packages. Install them with: sudo apt-get install libcjson-dev "
                        "libyaml-dev libcsv-dev libncurses-dev libcpuid-dev\n");
    assert_false(tp_test_exists("calls"));
}

TEST(user_installs_through_sudo_once)
{
    imitate_debian("x86_64", 1000);
    const char *out = tp_test_expect(0, PACKAGES "install build test").out;
    assert_contains(out, "+ sudo apt-get update");
    assert_contains(out, "libcpuid-dev libcmocka-dev\n");
    assert_contains(tp_test_read("calls", NULL), "sudo\ninstall -y");
    assert_string_equal(tp_test_expect(0, PACKAGES "install build test").out, "");
}

TEST(root_on_arm_needs_neither_sudo_nor_libcpuid)
{
    imitate_debian("aarch64", 0);
    tp_test_expect(0, PACKAGES "install build");
    assert_string_equal(tp_test_read("calls", NULL),
                        "update -qq\ninstall -y --no-install-recommends libcjson-dev libyaml-dev "
                        "libcsv-dev libncurses-dev\n");
}

TEST(without_the_means_to_install_it_lists_the_packages)
{
    imitate_debian("x86_64", 1000);
    assert_int_equal(remove("bin/sudo"), 0);
    assert_contains(tp_test_expect(1, PACKAGES "install build").err,
                    "As root, run: apt-get install libcjson-dev");
    assert_int_equal(remove("bin/apt-get"), 0);
    assert_contains(tp_test_expect(1, PACKAGES "install build").err, "Debian names: libcjson-dev");
}

TEST(runner_counts_failures_crashes_and_silence)
{
    link_scripts();
#define PASSES "echo '[ RUN      ] a'; echo '[       OK ] a'; "
    script("b/tests/x/passes", PASSES PASSES);
    script("b/tests/x/fails", PASSES "echo '[ RUN      ] b'; echo '[  FAILED  ] b'; exit 1");
    script("b/tests/x/quits", "echo '[ RUN      ] a'");
    script("b/tests/x/leaks", PASSES "exit 99");
    script("b/tests/x/silent", "");
    assert_contains(tp_test_expect(0, RUN_TESTS "b/tests/x/passes").out, "\n2 passed, 0 failed\n");
    assert_contains(tp_test_expect(1, "rm b/tests/x/*.log; " RUN_TESTS "b/tests/x/*").out,
                    "\n4 passed, 4 failed\n");
}

int main(void)
{
    if (!getcwd(checkout, sizeof checkout))
        return 1;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(check_names_what_is_missing_and_installs_nothing),
        FOLDER_TEST(user_installs_through_sudo_once),
        FOLDER_TEST(root_on_arm_needs_neither_sudo_nor_libcpuid),
        FOLDER_TEST(without_the_means_to_install_it_lists_the_packages),
        FOLDER_TEST(runner_counts_failures_crashes_and_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
