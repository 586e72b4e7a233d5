/* The HTML report, as Chromium shows it. */
#include "tests/pages/browser.h"
#include "tests/pages/profiles.h"

/* The layout of html/timeline_drawing.js. */
enum { GUTTER = 190, HEAD_HEIGHT = 40, ROW_HEIGHT = 20 };

static void show(tp_profile profile)
{
    static int count;
    tp_label file;
    TP_TEXT_SET(file.text, "%d.html", count++);
    save_as(file.text, profile);
    browser_open(file.text);
}

/* Of the first timeline. `share` is of the lanes' width. */
static point in_row(int row, double share)
{
    const point corner = corner_of("canvas");
    const double width = strtod(evaluate("$('canvas').clientWidth"), NULL) - GUTTER;
    return (point){corner.x + GUTTER + share * width,
                   corner.y + HEAD_HEIGHT + (row + 0.5) * ROW_HEIGHT};
}

TEST(a_run_shows_its_verdict_pipes_source_and_unknowns)
{
    need_browser();
    show(profile_of(sample_profiled_run()));
    assert_page("texts('#verdict')", "Compute-bound. Arithmetic alone takes 75% of the time.");
    assert_page("texts('.heading .source')", "measured on cpu");
    assert_page("texts('.tile b')", "500.0 µs|30.5 GB/s|7.25 GFLOP/s|unknown");
    assert_page("texts('.tile.unknown small')", "no roofs");
    assert_page("texts('.pipes > b')", "30%|75%|20%|<1%");
    assert_page("texts('.pipes .why')", "unknown: not used");
    assert_page_has("texts('#facts')", "passed: all 65,536 elements");
    assert_page_has("texts('#roofline')", "This case is not drawn");
    assert_page_was_quiet();
}

TEST(wrong_results_come_before_all_else)
{
    need_browser();
    tp_profile profile = profile_of_many(5);
    profile.runs[2].check.outcome = TP_FAILED;
    show(profile);
    assert_page("texts('.checks span')", "4 passed|1 FAILED");
    assert_page_has("texts('#case h2')", "Op2 ");
    assert_page_has("texts('.verdict.failed')", "Wrong results.");
}

TEST(the_policy_stops_other_scripts_and_every_load)
{
    need_browser();
    tp_test_write("image.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    show(profile_of(sample_profiled_run()));
    evaluate("document.body.append(Object.assign(document.createElement('script'), "
             "{text: 'window.ran = 1'}))");
    assert_page("window.ran", "undefined");
    assert_page("new Promise((done) => Object.assign(new Image(), {onload: () => done('loaded'), "
                "onerror: () => done('stopped'), src: 'image.svg'}))",
                "stopped");
}

TEST(the_timeline_follows_wheel_drag_and_keys)
{
    static const char window[] = "texts('#timeline .count')";
    need_browser();
    show(profile_of(sample_profiled_run()));
    assert_page(window, "0 to 500 µs");
    assert_page_has("texts('#timeline .note')", "4,000 spans.");
    mouse("mouseWheel", in_row(3, 0.5), ",\"deltaX\":0,\"deltaY\":-240");
    assert_page(window, "125 µs to 375 µs");
    drag(in_row(3, 0.7), in_row(3, 0.5));
    assert_page(window, "175 µs to 425 µs");
    type_keys("dddd");
    assert_page(window, "250 µs to 500 µs");
    type_keys("0");
    assert_page(window, "0 to 500 µs");
    mouse("mouseMoved", in_row(-3, 0), "");
    type_keys("wwwwwwwwws");
    assert_page(window, "249.02 µs to 250.98 µs");

    mouse("mouseMoved", in_row(3, 0.75), "");
    assert_page("texts('#tooltip > *')",
                "Compute|600 ns, from 250.200 µs|Block 0, tile 250|Core 0, Compute");
    mouse("mouseMoved", in_row(3, 0.55), "");
    assert_page("$('#tooltip').hidden", "true");
    assert_page_was_quiet();
}

TEST(the_canvas_has_the_themes_colours)
{
    /* In the middle of the one tile, on the rows of Compute and of CopyOut. */
    static const char pixels[] = "[110, 130].map((y) => $('canvas').getContext('2d').getImageData("
                                 "$('canvas').width * 0.62, y, 1, 1).data.join(' '))";
    static const char heading[] = "$('canvas').getContext('2d').getImageData(150, 50, 1, 1).data";
    need_browser();
    tp_run run = sample_checked_run();
    run.timeline = sample_timeline(1, 1);
    show(profile_of(run));
    browser_call("Emulation.setEmulatedMedia",
                 "\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"dark\"}]");
    assert_page(pixels, "76 195 138 255,0 0 0 0");
    assert_page(heading, "34,40,54,255");
    click(".top > button");
    assert_page(heading, "238,240,244,255");
}

TEST(a_thousand_cases_are_small_and_sort_filter_and_open)
{
    static const char first_two[] =
        "texts('#cases tr:nth-child(-n+2) .wide').replace(/ [^|]*/g, '')";
    need_browser();
    assert_in_range(save_as("many.html", profile_of_many(1000)), 0, 2500000);
    browser_open("many.html");
    assert_page(first_two, "Op999|Op998");
    assert_page("$$('#cases tbody tr').length", "100");
    evaluate("$('#cases .rows').scrollTop = 1e6");
    assert_page("$$('#cases tbody tr').length", "200");
    assert_page("$$('#roofline circle').length", "1000");

    click("#cases [title='Sort by Case']");
    assert_page(first_two, "Op0|Op1");
    assert_page("$('#cases td.faint').title", "Unknown: no shapes");
    click("#cases [title='Sort by GB/s']");
    assert_page(first_two, "Op999|Op998");
    click("#cases [title='Sort by GB/s']");
    assert_page(first_two, "Op0|Op2");

    click("#cases input");
    type_keys("FLOAT16 op77");
    assert_page("texts('#cases .count')", "11 of 1,000 rows");
    click("#cases tbody tr:nth-child(2)");
    assert_page_has("texts('#case h2')", "Op770 ");
    assert_page_has("texts('#case .tile b')", "870.0 µs");
    assert_page("location.hash", "#case=771");
    evaluate("location.hash = 'case=4'");
    assert_page_has("texts('#case h2')", "Op3 ");
    assert_page_was_quiet();
}

TEST(the_roofline_puts_a_run_where_its_figures_say)
{
    need_browser();
    tp_profile profile = profile_of_many(1);
    profile.runs->gflops = tp_figure_of(800);
    profile.runs->roofline.intensity = tp_figure_of(2);
    show(profile);
    assert_page("texts('#roofline text.own')", "L2 400 GB/s|800 GFLOP/s");
    /* It is at the ridge, which ends the roof's slope. */
    assert_page("$('.roof.own').getAttribute('d').includes(`L${$('circle').getAttribute('cx')} "
                "${$('circle').getAttribute('cy')}H`)",
                "true");
}

TEST(the_heat_map_takes_any_two_parameters)
{
    need_browser();
    tp_run run = sample_tuned_run();
    TP_TEXT_SET(run.tuning.trials[3].config.items[1].text, "16");
    show(profile_of(run));
    assert_page("$$('#heat-map select').map((s) => s.value)", "tile_length,block_dim");
    assert_page("texts('.heat-map tr:nth-child(2) > *')",
                "2|wrong|450.0 µs|500.0 µs||600.0 µs|650.0 µs|700.0 µs|rejected");
    assert_page("texts('.heat-map .winner')", "450.0 µs");
    evaluate("(($('#heat-map select').value = 'staging'), "
             "$('#heat-map select').dispatchEvent(new Event('change')))");
    assert_page("texts('.heat-map tr > *')", "block_dim|copy|2|450.0 µs|16|550.0 µs");
    assert_page("$$('#progress circle').length", "6");
    assert_page("$$('#trials td.faint').map((cell) => cell.title)",
                "Unknown: its status is wrong,Unknown: too large");
    assert_page_was_quiet();
}

TEST(a_million_spans_are_merged_and_lose_no_time)
{
    need_browser();
    assert_in_range(save_as("long.html", profile_of_program("./serve", 1000000)), 0, 1500000);
    browser_open("long.html");
    assert_page_has("texts('#whole-timeline .note')", "1,000,000 spans, merged into 62,501.");
    assert_page("unpackLane(unpackProfile(JSON.parse($('#data').text)).timeline.lanes[0]).spans"
                ".reduce((sum, span) => sum + span.covered, 0)",
                "600999400");
    mouse("mouseMoved", in_row(1, 0.5), "");
    assert_page_has("texts('#tooltip > *')", "16 spans, merged|15.60 µs, from ");
    assert_page_has("texts('#operators tbody tr:first-child td')", "Op0|100%|1|999,999|600.0 ms");

    /* The long call stays itself, and leads to its case. */
    drag(in_row(1, 0.5), in_row(1, 0.5));
    type_keys("wwwwwwwwww");
    drag(in_row(-2, 0.9999), in_row(-2, 0.9999));
    drag(in_row(1, 0.9), in_row(1, 0.9));
    assert_page_has("texts('#case h2')", "Op1 ");
    mouse("mouseMoved", in_row(1, 0.8), "");
    assert_page_has("texts('#tooltip > *')", "the long call|1.000 ms, from 999.999000 ms");
    assert_page_was_quiet();
}

TEST(names_stay_text)
{
    need_browser();
    for (int i = 0; i < TP_COUNT(awkward_names); i++) {
        tp_profile profile = profile_of_program(awkward_names[i][0], 2000);
        tp_run_free(profile.runs);
        profile.runs[0] = run_named(awkward_names[i][0]);
        show(profile);
        mouse("mouseMoved", in_row(1, 0.1), "");
        assert_page("texts('#tooltip b')", shown_name(i));
        assert_page("texts('main > .heading h2')", shown_name(i));
        assert_page("texts('#advice .command code')", shown_name(i));
        assert_page_has("document.title", shown_name(i));
        assert_page_has("texts('#operators td')", shown_name(i));
        assert_page_has("texts('#trials td')", shown_name(i));
        assert_page_has("texts('#unknowns')", shown_name(i));
        assert_page("[window.ran, $$('img').length, $$('script').length]", ",0,2");
        assert_page_was_quiet();
    }
}

TEST(sparse_profiles_open_too)
{
    need_browser();
    show((tp_profile){0});
    assert_page("texts('h2')", "0 cases");
    assert_page_was_quiet();
    show(profile_of(sample_checked_run()));
    assert_page("$$('.tile, canvas').length", "0");
    assert_page_has("texts('#unknowns')", "the case was not timed: duration_us.median");
    assert_page_was_quiet();
}

TEST(a_real_profile_and_a_capture_open)
{
    need_browser();
    tp_test_expect(0, "tileprof profile Add --shape 64x1024 && tileprof report -o ours.html");
    browser_open("ours.html");
    assert_page("texts('h2')", "Add float32 64x1024, 64x1024");
    assert_page("$$('#verdict, #pipes, #timeline canvas').length", "3");
    assert_page_was_quiet();

    tp_test_write(
        "op_summary_1.csv",
        "Device_id,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)\n"
        "0,2,a,Add,AI_VECTOR_CORE,1000,10\n"
        "0,2,b,MatMul,AI_CORE,1020,30\n"
        "0,3,hcom_allReduce__1,hcom_allReduce_,HCCL,1000,500\n"
        "1,2,c,Relu,AI_VECTOR_CORE,1000,70\n");
    tp_test_expect(0, "tileprof report op_summary_1.csv --device 0 -o theirs.html");
    browser_open("theirs.html");
    assert_page("texts('#operators .source')", "imported");
    assert_page("texts('#operators td:nth-child(-n+3)')",
                "MatMul|compute|75%|Add|compute|25%|hcom_allReduce_|communication|100%");
    assert_page_has("texts('#case h2')", "MatMul");
    assert_page_has("texts('#whole-timeline .note')", "3 spans.");
    assert_page_was_quiet();
}

TEST(bandwidth_from_shapes_says_so)
{
    need_browser();
    tp_test_write("op_summary.csv",
                  "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Input Shapes,"
                  "Input Data Types,Output Shapes,Output Data Types\n"
                  "a,Slice,AI_VECTOR_CORE,0,2,4000,FLOAT,1000,FLOAT\n"
                  "b,Relu,AI_VECTOR_CORE,9,1,1000,FLOAT,1000,FLOAT\n");
    const char *markdown = tp_test_expect(0, "tileprof report op_summary.csv --format md").out;
    assert_contains(markdown, "| at most 10.0 |");
    assert_contains(markdown, "| 8.00 |");
    tp_test_expect(0, "tileprof report op_summary.csv -o shapes.html");
    browser_open("shapes.html");
    assert_page_has("texts('.tile > *')", "≤ 10.0 GB/s|read 8.00, write 2.00, as its shapes imply");
    assert_page_has("texts('#cases td')", "|≤ 10.0|");
    assert_page_has("texts('#cases td')", "|8.00");
}

TEST(a_trace_with_many_names_lists_the_costliest)
{
    need_browser();
    FILE *out = fopen("trace.json", "w");
    require(out, "cannot write the trace");
    for (int i = 1; i <= 2500; i++)
        fprintf(out, "%c{\"ph\":\"X\",\"name\":\"n%d\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d}",
                i == 1 ? '[' : ',', i, i % 50, 100 * i, i);
    fputc(']', out);
    fclose(out);
    assert_contains(tp_test_expect(0, "tileprof report trace.json --format md").out,
                    "| `n2496` | 1 | 2.496 ms | 2.496 ms |\n\nNot listed: 2,495 names.");
    tp_test_expect(0, "tileprof report trace.json -o trace.html");
    browser_open("trace.html");
    assert_page("$('#ranges td').textContent", "n2500");
    assert_page("texts('#ranges .note')", "Not listed: 500 names with less time.");
    assert_page_has("texts('#whole-timeline .note')", "2,500 spans. Scroll for more lanes.");
    drag(in_row(25, 0.5), in_row(5, 0.5));
    assert_page("$('.lanes').scrollTop", "400");
    assert_page_was_quiet();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_run_shows_its_verdict_pipes_source_and_unknowns),
        FOLDER_TEST(wrong_results_come_before_all_else),
        FOLDER_TEST(the_policy_stops_other_scripts_and_every_load),
        FOLDER_TEST(the_timeline_follows_wheel_drag_and_keys),
        FOLDER_TEST(the_canvas_has_the_themes_colours),
        FOLDER_TEST(a_thousand_cases_are_small_and_sort_filter_and_open),
        FOLDER_TEST(the_roofline_puts_a_run_where_its_figures_say),
        FOLDER_TEST(the_heat_map_takes_any_two_parameters),
        FOLDER_TEST(a_million_spans_are_merged_and_lose_no_time),
        FOLDER_TEST(names_stay_text),
        FOLDER_TEST(sparse_profiles_open_too),
        FOLDER_TEST(a_real_profile_and_a_capture_open),
        FOLDER_TEST(bandwidth_from_shapes_says_so),
        FOLDER_TEST(a_trace_with_many_names_lists_the_costliest),
    };
    return cmocka_run_group_tests(tests, browser_start, browser_stop);
}
