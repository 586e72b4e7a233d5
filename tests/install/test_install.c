/* `make install`, used as the library's users would. Run it from the top of the checkout. */
#include <limits.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tileprof/tileprof.h"

#define MAKE "make -s -C \"$CHECKOUT\" BUILD=\"${TILEPROF_PROGRAM%/*}\" DESTDIR= "
#define WITH_PREFIX "export PKG_CONFIG_PATH=\"$PWD/my prefix/lib/pkgconfig\"; "
#define NEEDED(file) "readelf -d " file " | sed -n 's/.*(NEEDED).*\\[\\([^.]*\\).*/\\1/p'"

static void install(void)
{
    tp_test_expect(0, MAKE "install PREFIX=\"$PWD/my prefix\"");
}

static void build_example(void)
{
    install();
    tp_test_expect(0, WITH_PREFIX "cp \"$CHECKOUT\"/examples/Makefile \"$CHECKOUT\"/examples/*.c . "
                                  "&& make CFLAGS='-std=c11 -Wall -Wextra -Wpedantic -Werror' "
                                  "all softmax-static");
}

TEST(example_links_shared_and_static)
{
    build_example();
    const char *out = tp_test_expect(0, "./softmax").out;
    assert_contains(out, "= 0.0900 0.2447 0.6652\n");
    assert_contains(out, "first weight 0.9556\n"); /* e^10 / (e^10 + 1023) */
    assert_contains(tp_test_expect(0, NEEDED("softmax")).out, "libtileprof");
    assert_string_equal(tp_test_expect(0, "rm -r 'my prefix' && ./softmax-static").out, out);
}

TEST(library_follows_what_the_installed_program_tuned)
{
    build_example();
    tp_test_expect(0, "'my prefix/bin/tileprof' tune SoftmaxV2 --shape 64x1024 --dtype float32 && "
                      "sed -i 's/\"block_dim\":[0-9]*/\"block_dim\":7/' tuning.json");
    assert_contains(tp_test_expect(0, "./softmax tuning.json").out, "block_dim=7");
    assert_contains(tp_test_expect(0, "TILEPROF_STORE=tuning.json ./softmax").out, "block_dim=7");
    assert_null(strstr(tp_test_expect(0, "./softmax").out, "block_dim=7"));
    assert_contains(tp_test_expect(1, "TILEPROF_STORE=gone.json ./softmax").err,
                    "TILEPROF_STORE: cannot read 'gone.json'");
}

TEST(transformer_is_recorded_with_no_rebuild_and_gives_the_same_results)
{
    build_example();
    const char *alone = tp_test_expect(0, "./transformer 2").out;
    assert_contains(alone, "request 1: ");
    const char *out = tp_test_expect(0, "'my prefix/bin/tileprof' profile --kernel-name=Softmax "
                                        "--application='./transformer 2'")
                          .out;
    assert_memory_equal(out, alone, strlen(alone));
    assert_contains(out, "Calls      4, in 1 distinct case and on 2 threads");
    assert_contains(out, "\nfeed-forward ");
    assert_contains(out, "1 case passed the check");
}

TEST(shared_library_carries_nothing_else)
{
    install();
    const char *needed = tp_test_expect(0, NEEDED("my*/lib/libtileprof.so")).out;
    assert_contains(needed, "libcjson\n");
    /* The loader and libpthread are parts of the C library. */
    tp_test_expect(1, NEEDED("my*/lib/libtileprof.so") " | grep -Ev "
                                                       "'^(lib(c|m|pthread|cpuid|cjson)$|ld-)'");
    tp_test_expect(0,
                   "nm -D --defined-only my*/lib/libtileprof.so >names && grep ' tp_call' names");
    tp_test_expect(1, "grep -v ' tp_' names");
}

TEST(each_header_compiles_alone)
{
    install();
    tp_test_expect(0, "for header in my*/include/tileprof/*.h; do ${CC:-cc} -std=c11 -Wall -Wextra "
                      "-Werror -I'my prefix/include' -fsyntax-only -xc \"$header\" || exit; done");
    assert_string_equal(tp_test_expect(0, WITH_PREFIX "pkg-config --modversion tileprof").out,
                        TP_VERSION "\n");
}

TEST(library_works_from_cxx)
{
    if (tp_test_shell("command -v c++").status != 0)
        skip();
    install();
    tp_test_write("use.cc",
                  "int main() {\n"
                  "    float x[] = {0, 100}, y[2];\n"
                  "    tp_tensor in = {x, TP_FLOAT32, TP_ND, 1, {2}}, out = in;\n"
                  "    out.data = y;\n"
                  "    tp_config config;\n"
                  "    return tp_config_init(&config, \"Tanh\", nullptr) ||\n"
                  "           tp_call(&in, 1, &out, 1, &config, nullptr) || y[1] < 0.99f;\n"
                  "}\n");
    /* vector.h is for writing kernels, which are C. */
    tp_test_expect(0, "set --; for header in my*/include/tileprof/*.h; do "
                      "[ \"${header##*/}\" = vector.h ] || set -- \"$@\" -include \"$header\"; "
                      "done; c++ -std=c++11 -Wall -Wextra -Werror -I'my prefix/include' \"$@\" "
                      "use.cc -L'my prefix/lib' -ltileprof && "
                      "LD_LIBRARY_PATH='my prefix/lib' ./a.out");
}

TEST(staged_install_names_its_final_place_and_uninstalls)
{
    tp_test_expect(0, "umask 077; " MAKE "install DESTDIR=\"$PWD/stage\" PREFIX=/opt/tp");
    const char *description = tp_test_read("stage/opt/tp/lib/pkgconfig/tileprof.pc", NULL);
    assert_contains(description, "libdir=/opt/tp/lib\n");
    assert_null(strstr(description, "stage"));
    assert_string_equal(tp_test_expect(0, "find stage ! -perm -o+r").out, "");
    assert_contains(tp_test_expect(0, "stage/opt/tp/bin/tileprof --version").out, TP_VERSION);

    tp_test_write("stage/opt/tp/lib/neighbour", "");
    tp_test_expect(0, MAKE "uninstall DESTDIR=\"$PWD/stage\" PREFIX=/opt/tp");
    assert_string_equal(tp_test_expect(0, "find stage ! -type d -o -name tileprof").out,
                        "stage/opt/tp/lib/neighbour\n");
}

int main(void)
{
    char checkout[PATH_MAX];
    /* The make that runs this test must not pass its own options to the ones that it starts. */
    if (!getcwd(checkout, sizeof checkout) || setenv("CHECKOUT", checkout, 1) != 0 ||
        unsetenv("MAKEFLAGS") != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(example_links_shared_and_static),
        FOLDER_TEST(library_follows_what_the_installed_program_tuned),
        FOLDER_TEST(transformer_is_recorded_with_no_rebuild_and_gives_the_same_results),
        FOLDER_TEST(shared_library_carries_nothing_else),
        FOLDER_TEST(each_header_compiles_alone),
        FOLDER_TEST(library_works_from_cxx),
        FOLDER_TEST(staged_install_names_its_final_place_and_uninstalls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
