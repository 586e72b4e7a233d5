/* The Markdown format, as text and as GitHub's renderer and a browser show it. */
#include "tests/pages/browser.h"
#include "tests/pages/profiles.h"

enum { COMMENT_LIMIT = 65536 };

static const char *markdown_of(tp_profile profile)
{
    save_as("report.md", profile);
    return tp_test_read("report.md", NULL);
}

TEST(one_run_has_its_verdict_source_and_pipes)
{
    const char *text = markdown_of(profile_of(sample_profiled_run()));
    assert_contains(text, "### `LayerNorm float16 64x1024, 1024` (measured on cpu)\n");
    assert_contains(text, "- **Verdict:** <b>Compute-bound.</b> Arithmetic alone takes 75%");
    assert_contains(text, "<b>500.0 µs</b> (95% interval 499.0 to 502.0)<br>median of 1,200");
    assert_contains(text, "| Vector (arithmetic) | `███████████████·····` | 75% |\n");
    assert_contains(text, "- **Next:** `tileprof view`\n");
    assert_lacks(text, "Cube");
}

TEST(a_tuning_has_its_gain_and_its_trials)
{
    const char *text = markdown_of(profile_of(sample_tuned_run()));
    assert_contains(text, "<b>1.50x faster</b> than the heuristic's tiling");
    assert_contains(text, "8 tried: 6 ok, 1 wrong, 1 rejected");
}

TEST(many_runs_list_the_failed_and_then_the_costliest)
{
    tp_profile profile = profile_of_many(1000);
    profile.runs[1].check.outcome = TP_FAILED;
    TP_TEXT_SET(profile.runs[1].check.detail, "element 5 is NaN");
    const char *text = markdown_of(profile);
    assert_contains(text, "### 1,000 cases (measured on cpu)\n\n999 passed, **1 FAILED**.\n");
    assert_contains(text,
                    "|\n| `Op1 float16 64x1024, 1024` | 101.0 µs | ? | compute | FAILED |\n"
                    "| `Op999 float16 64x1024, 1024` | 1.099 ms | 154 | compute | passed |\n");
    assert_contains(text, "**wrong results.** element 5 is NaN");
    assert_contains(text, "Not listed: 900 cases.");
    assert_int_equal(occurrences(text, "\n| `Op"), 100);
    assert_int_equal(occurrences(strstr(text, "<details>"), "\n| `Op"), 90);
}

TEST(sources_that_differ_get_a_column)
{
    tp_profile profile = profile_of_many(2);
    profile.runs[0].source = TP_MODELLED;
    TP_TEXT_SET(profile.runs[0].target, "Ascend910B4");
    const char *text = markdown_of(profile);
    assert_contains(text, "### 2 cases\n");
    assert_contains(text, "1024` | modelled on Ascend910B4 | 100.0 µs");
    assert_contains(text, "1024` | measured on cpu | 101.0 µs");
}

TEST(a_program_has_its_operators)
{
    const char *text = markdown_of(profile_of_program("./serve", 5001));
    assert_contains(text, "### `./serve` (measured)");
    assert_contains(text,
                    "| `Op0` | 5,000 | 3.000 ms | 75% | 600 ns |\n| `Op1` | 1 | 1.000 ms | 25%");
}

TEST(the_longest_names_still_fit_a_comment)
{
    tp_profile profile = {0};
    for (int i = 0; i < 200; i++) {
        tp_run run = run_named("|||||||||||||||||||||||||||||||||||||||||||||||||||||||||||||||");
        run.source = i % 2 ? TP_MODELLED : TP_MEASURED;
        add_run(&profile, run);
    }
    const char *text = markdown_of(profile);
    assert_in_range(strlen(text), COMMENT_LIMIT / 2, COMMENT_LIMIT);
    assert_contains(text, "</details>");
    assert_contains(text, "Not listed: ");
}

/* With raw HTML let through, so that no sanitizer hides a fault. */
static void render(tp_profile profile)
{
    static int count;
    tp_label file;
    TP_TEXT_SET(file.text, "%d.html", count++);
    save_as("report.md", profile);
    const tp_test_result result = tp_test_shell(
        "{ echo '<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,>' && cmark-gfm "
        "--unsafe -e table -e autolink -e strikethrough report.md; } >%s",
        file.text);
    assert_int_equal(result.status, 0);
    browser_open(file.text);
    assert_page("[window.ran, $$('script, img, a, em, del, h1').length]", ",0");
    assert_page_was_quiet();
}

TEST(names_stay_text)
{
    need_browser();
    need_program("command -v cmark-gfm", "cmark-gfm");
    for (int i = 0; i < TP_COUNT(awkward_names); i++) {
        render(profile_of(run_named(awkward_names[i][0])));
        assert_page_has("texts('h3')", shown_name(i));
        assert_page_has("$$('li').find((item) => item.innerText.startsWith('Check')).textContent",
                        shown_name(i));

        tp_profile profile = profile_of_program(awkward_names[i][0], 2000);
        tp_run_free(profile.runs);
        profile.runs[0] = run_named(awkward_names[i][0]);
        render(profile);
        assert_page("texts('h3 code')", shown_name(i));
        assert_page("$('td').textContent", shown_name(i));
        assert_page("$('td + td').textContent", "1,999");
        assert_page_has("texts('td:last-child')", shown_name(i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(one_run_has_its_verdict_source_and_pipes),
        FOLDER_TEST(a_tuning_has_its_gain_and_its_trials),
        FOLDER_TEST(many_runs_list_the_failed_and_then_the_costliest),
        FOLDER_TEST(sources_that_differ_get_a_column),
        FOLDER_TEST(a_program_has_its_operators),
        FOLDER_TEST(the_longest_names_still_fit_a_comment),
        FOLDER_TEST(names_stay_text),
    };
    return cmocka_run_group_tests(tests, browser_start, browser_stop);
}
