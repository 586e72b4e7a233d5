/* The real program in a real terminal: a tmux server of the test's own, on a socket in its folder.
 */
#include <signal.h>
#include <unistd.h>

#include "reports/folder.h"
#include "tests/reports/samples.h"
#include "tests/screen/capture.h"

#define TMUX "tmux -u -S ./socket -f /dev/null "

enum { PATIENCE_STEPS = 1000, STEP_US = 20000 };

static const char *await_with(const char *capture_flags, const char *text)
{
    const char *screen = "";
    for (int step = 0; step < PATIENCE_STEPS && !strstr(screen, text); step++) {
        usleep(STEP_US);
        screen = tp_test_shell(TMUX "capture-pane -p %s", capture_flags).out;
    }
    assert_contains(screen, text);
    return screen;
}

static const char *await(const char *text)
{
    return await_with("", text);
}

static void send_keys(const char *keys)
{
    assert_int_equal(tp_test_shell(TMUX "send-keys %s", keys).status, 0);
}

/* The script outlives the viewer, to tell how it ended and in what state it left the terminal. */
static void start_viewer_on(const char *environment, const char *arguments)
{
    char script[512];
    TP_TEXT_SET(script,
                "unset NO_COLOR; ulimit -c 0; trap : INT; echo earlier output; before=$(stty -g)\n"
                "env %s sh -c 'echo $$ >pid; exec tileprof view %s'; status=$?\n"
                "[ \"$before\" = \"$(stty -g)\" ] && echo modes restored\n"
                "echo \"status $status.\"; read -r line\n",
                environment, arguments);
    tp_test_write("script", script);
    tp_test_expect(0, "SHELL=/bin/sh " TMUX "new-session -d -x 80 -y 24 'exec sh script'");
}

static void start_viewer(const char *environment)
{
    start_viewer_on(environment, "");
}

static void save_sample(void)
{
    tp_path saved;
    tp_profile profile = profile_of(sample_profiled_run());
    assert_ok(tp_profile_save(&profile, NULL, &saved, &err));
    tp_profile_free(&profile);
}

static const char *open_sample(const char *environment)
{
    save_sample();
    start_viewer(environment);
    return await("q quit");
}

static void assert_restored(int status)
{
    char ending[32];
    TP_TEXT_SET(ending, "status %d.", status);
    const char *screen = await_with("-S -", ending);
    assert_contains(screen, "earlier output");
    assert_contains(screen, "modes restored");
    assert_string_equal(
        tp_test_expect(
            0, TMUX
            "display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag} #{mouse_any_flag}'")
            .out,
        "0 1 0 0\n");
}

static int stop_tmux(void **state)
{
    tp_test_shell(TMUX "kill-server");
    return tp_test_folder_leave(state);
}

TEST(a_real_profile_opens_zooms_and_quits)
{
    tp_test_expect(0, "tileprof profile Sigmoid --shape 256x1024 "
                      "--set tile_length=4096,block_dim=1,buffer_num=2,staging=copy");
    start_viewer("LC_ALL=C.UTF-8");
    const char *screen = await("q quit");
    assert_contains(screen, "Sigmoid float32 256x1024");
    assert_contains(screen, "measured on cpu");
    assert_contains(screen, "In flight, slot 1");
    assert_contains(screen, "▸  CopyIn");
    send_keys("Down End Enter");
    await("▞ tile 63 ▞");
    send_keys("Tab");
    await("Verdict");
    send_keys("q");
    assert_restored(0);
}

TEST(special_keys_reach_the_views)
{
    open_sample("LC_ALL=C.UTF-8");
    static const char *const steps[][2] = {
        {"NPage", "CopyOut on core 1"},
        {"Up", "Compute on core 1"},
        {"End", "tile 499"},
        {"+", "Showing 250.0 µs"},
        {"Left", "tile 494"},
        {"Right", "tile 499"},
        {"Home", "tile 0"},
        {"PPage Down", "slot 0 on core 0"},
        {"Escape", "Showing all"},
        {"-H ff c3", "Showing all"},
        {"BTab BTab", "[2 Summary]"},
        {"'?'", "Keys of the Summary"},
    };
    for (int i = 0; i < TP_COUNT(steps); i++) {
        send_keys(steps[i][0]);
        await(steps[i][1]);
    }
}

TEST(the_screen_follows_the_window_whatever_the_environment_says)
{
    open_sample("LC_ALL=C LINES=10 COLUMNS=30");
    tp_test_expect(0, TMUX "resize-window -x 120 -y 40");
    await("+50 us");
    tp_test_expect(0, TMUX "resize-window -x 30 -y 8");
    await("Too small");
    tp_test_expect(0, TMUX "resize-window -x 80 -y 24");
    await("q quit");
}

/* Reports as a terminal sends them, in one burst: a press, two drags and a release. */
TEST(clicks_drags_and_the_wheel_reach_the_views)
{
    open_sample("LC_ALL=C.UTF-8");
    assert_string_equal(
        tp_test_expect(0, TMUX "display -p '#{mouse_button_flag}#{mouse_sgr_flag}'").out, "11\n");
    send_keys("-l '\033[<0;22;9M\033[<32;30;9M\033[<32;75;9M\033[<0;75;9m'");
    await("to 500.000 µs");
    send_keys("-l '\033[<64;40;9M'");
    await("Showing 250.0 µs");
    send_keys("-H 1b 5b 4d 20 30 22"); /* The older kind, for column 16 of row 2. */
    await("[2 Summary]");
}

TEST(a_capture_opens_on_its_tables_and_gains_its_trace)
{
    write_table();
    write_trace();
    start_viewer_on("LC_ALL=C.UTF-8", CAPTURE);
    assert_contains(await("4 Spans"), "[2 Summary]");
    send_keys("1 / 前后 BSpace 向 Enter");
    await("前向 in train on 主线程");
    send_keys("q");
    assert_restored(0);
}

TEST(a_bad_trace_leaves_the_tables_and_says_why)
{
    write_table();
    tp_test_write(CAPTURE_TRACE, "[]");
    start_viewer_on("", CAPTURE);
    assert_contains(await("No trace: "), "compute 400.0");
    send_keys("q");
    assert_restored(0);
    await("warning: ");
}

TEST(a_bad_trace_on_its_own_ends_the_viewer)
{
    tp_test_write("empty.json", "{\"traceEvents\":[]}");
    start_viewer_on("", "empty.json");
    assert_restored(2);
    await("empty.json");
}

TEST(accents_reach_the_terminal)
{
    tp_test_write("trace.json",
                  "[" EVENT("re\u0301duit", ON_HOST, 0, 10) NAME("thread", 1, 1, "main") "]");
    start_viewer_on("LC_ALL=C.UTF-8", "trace.json");
    await("re\u0301duit on main");
}

/* An interactive shell, since only one with job control can resume it. */
TEST(suspending_hands_back_the_terminal_and_resuming_takes_it_again)
{
    save_sample();
    tp_test_expect(0, "SHELL=/bin/sh " TMUX "new-session -d -x 80 -y 24 'ENV= exec sh -i'");
    send_keys("'tileprof view' Enter");
    await("q quit");
    send_keys("C-z");
    await("Stopped");
    assert_string_equal(tp_test_expect(0, TMUX "display -p '#{alternate_on}#{mouse_any_flag}'").out,
                        "00\n");
    send_keys("fg Enter");
    await("q quit");
    send_keys("2");
    await("Verdict");
    assert_string_equal(tp_test_expect(0, TMUX "display -p '#{alternate_on}#{mouse_any_flag}'").out,
                        "11\n");
}

TEST(colour_is_the_default)
{
    open_sample("LC_ALL=C.UTF-8");
    await_with("-e", "\033[32m▓");
}

TEST(no_color_and_an_ascii_locale_are_obeyed)
{
    const char *screen = open_sample("LC_ALL=C NO_COLOR=1");
    assert_contains(screen, "++++++++");
    for (const char *c = screen; *c; c++)
        require((unsigned char)*c < 0x80, "not ASCII:\n%s", screen);
    screen = await_with("-e", "q");
    assert_lacks(screen, "[32m");
    assert_lacks(screen, "[36m");
}

TEST(ctrl_c_restores_the_terminal)
{
    open_sample("");
    send_keys("C-c");
    assert_restored(128 + SIGINT);
}

static void assert_restored_after(int signal_number)
{
    int64_t pid;
    open_sample("");
    assert_true(tp_text_to_int(tp_test_read("pid", NULL), &pid));
    assert_int_equal(kill((pid_t)pid, signal_number), 0);
    assert_restored(128 + signal_number);
}

TEST(being_terminated_restores_the_terminal)
{
    assert_restored_after(SIGTERM);
}

TEST(an_abort_restores_the_terminal)
{
    assert_restored_after(SIGABRT);
}

static void assert_falls_back_to_text(const char *environment)
{
    save_sample();
    start_viewer(environment);
    assert_restored(0);
    const char *screen = await_with("-S -", "Compute-bound");
    assert_contains(screen, "cannot show a full screen");
}

TEST(a_dumb_terminal_gets_the_text_report)
{
    assert_falls_back_to_text("TERM=dumb");
}

TEST(an_unknown_terminal_gets_the_text_report)
{
    assert_falls_back_to_text("TERM=none-such");
}

#define TMUX_TEST(name) cmocka_unit_test_setup_teardown(name, tp_test_folder_enter, stop_tmux)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TMUX_TEST(a_real_profile_opens_zooms_and_quits),
        TMUX_TEST(special_keys_reach_the_views),
        TMUX_TEST(the_screen_follows_the_window_whatever_the_environment_says),
        TMUX_TEST(colour_is_the_default),
        TMUX_TEST(clicks_drags_and_the_wheel_reach_the_views),
        TMUX_TEST(a_capture_opens_on_its_tables_and_gains_its_trace),
        TMUX_TEST(a_bad_trace_leaves_the_tables_and_says_why),
        TMUX_TEST(a_bad_trace_on_its_own_ends_the_viewer),
        TMUX_TEST(accents_reach_the_terminal),
        TMUX_TEST(suspending_hands_back_the_terminal_and_resuming_takes_it_again),
        TMUX_TEST(no_color_and_an_ascii_locale_are_obeyed),
        TMUX_TEST(ctrl_c_restores_the_terminal),
        TMUX_TEST(being_terminated_restores_the_terminal),
        TMUX_TEST(an_abort_restores_the_terminal),
        TMUX_TEST(a_dumb_terminal_gets_the_text_report),
        TMUX_TEST(an_unknown_terminal_gets_the_text_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
