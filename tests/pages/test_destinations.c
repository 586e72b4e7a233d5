/* Where `report -o` writes, and where it refuses to. */
#include "tests/pages/profiles.h"

static const char store[] = "{\"format\": \"tileprof-tuning\", \"version\": 1, \"entries\": []}";

static const char capture[] =
    "Device_id,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)\n"
    "0,2,a,Add,AI_VECTOR_CORE,1000,10\n"
    "0,2,b,MatMul,AI_CORE,2000,30\n"
    "1,2,c,Relu,AI_VECTOR_CORE,1000,70\n";

static void assert_spares(const char *file, const char *line, const char *message_part)
{
    const char *before = tp_test_read(file, NULL);
    tp_test_refuses(line, message_part);
    assert_string_equal(tp_test_read(file, NULL), before);
}

TEST(endings_choose_the_new_formats)
{
    static const char *const cases[][2] = {
        {"a.HTML", "<!DOCTYPE html>"},          {"a.md", "### `LayerNorm"},
        {"op_statistic.csv", "Total Time(us)"}, {"OpBasicInfo.csv", "Block Dim"},
        {"PipeUtilization.csv", "block_id"},    {"Memory.csv", "block_id"},
    };
    save_as("run.json", profile_of(sample_profiled_run()));
    for (int i = 0; i < TP_COUNT(cases); i++) {
        assert_int_equal(tp_test_shell("tileprof report run.json -o %s", cases[i][0]).status, 0);
        assert_contains(tp_test_read(cases[i][0], NULL), cases[i][1]);
    }
}

TEST(a_folder_gets_every_table)
{
    save_as("run.json", profile_of(sample_profiled_run()));
    tp_test_expect(0, "tileprof report run.json -o new/tables/");
    tp_test_expect(0, "tileprof report run.json --format csv -o new/tables");
    assert_string_equal(
        tp_test_expect(0, "LC_ALL=C ls new/tables").out,
        "Memory.csv\nOpBasicInfo.csv\nPipeUtilization.csv\nop_statistic.csv\nop_summary.csv\n");
    tp_test_refuses("tileprof report run.json --format html -o new", "ends in .html");
}

TEST(no_store_is_written_over)
{
    save_as("run.json", profile_of(sample_profiled_run()));
    tp_test_refuses("tileprof report run.json -o tuning.json", "look for the tuning store");
    assert_false(tp_test_exists("tuning.json"));
    tp_test_write("tuning.json", store);
    assert_spares("tuning.json", "tileprof report run.json -o tuning.json", "is a tuning store");
    tp_test_expect(0, "ln -s tuning.json link.html");
    assert_spares("tuning.json", "tileprof report run.json -o link.html", "is a tuning store");
    assert_spares("tuning.json", "tileprof report --format header -o link.html",
                  "the store itself");
    assert_spares("tuning.json", "tileprof compare run.json run.json -o tuning.json",
                  "is a tuning store");

    tp_test_write("newer.json",
                  "\xEF\xBB\xBF\r\n{\"version\": 9, \"format\": \"tileprof-tuning\", ");
    assert_spares("newer.json", "tileprof report run.json -o newer.json", "is a tuning store");
    tp_test_expect(
        0, "tileprof report run.json -o copy.json && tileprof report run.json -o copy.json");
}

TEST(no_input_is_written_over)
{
    save_as("run.json", profile_of(sample_profiled_run()));
    tp_test_expect(0, "ln run.json other.md");
    assert_spares("run.json", "tileprof report run.json -o ./run.json", "profile itself");
    assert_spares("run.json", "tileprof report run.json -o other.md", "profile itself");

    tp_test_write("capture/op_summary.csv", capture);
    assert_spares("capture/op_summary.csv",
                  "tileprof report capture/op_summary.csv -o capture/op_summary.csv",
                  "profile itself");
    assert_spares("capture/op_summary.csv", "tileprof report capture -o capture", "profile itself");
    assert_false(tp_test_exists("capture/Memory.csv"));

    tp_test_write("trace.json",
                  "[{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":2}]");
    assert_spares("trace.json", "tileprof report trace.json -o trace.json", "profile itself");
}

TEST(a_folder_keeps_the_tables_that_msprof_wrote)
{
    tp_test_write("capture/kernel_details.csv", capture);
    tp_test_write("capture/op_statistic.csv",
                  "OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us)\n"
                  "Add,AI_VECTOR_CORE,1,10,10,10,10\n");
    assert_spares("capture/op_statistic.csv",
                  "tileprof report capture/kernel_details.csv -o capture", "msprof's own table");
    assert_false(tp_test_exists("capture/op_summary.csv"));
    tp_test_expect(0, "tileprof report capture -o out/ && tileprof report capture -o out/");
}

TEST(options_select_from_a_capture)
{
    tp_test_write("op_summary.csv", capture);
    const char *text =
        tp_test_expect(0, "tileprof report op_summary.csv --format md --device 1").out;
    assert_contains(text, "`Relu`");
    assert_lacks(text, "MatMul");
    text =
        tp_test_expect(0, "tileprof report op_summary.csv --format md --time-range 0.5ms..2ms").out;
    assert_contains(text, "`MatMul`");
    assert_lacks(text, "Relu");
    tp_test_write("tuning.json", store);
    tp_test_refuses("tileprof report --format header --step 1", "--step selects from a capture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(endings_choose_the_new_formats),
        FOLDER_TEST(a_folder_gets_every_table),
        FOLDER_TEST(no_store_is_written_over),
        FOLDER_TEST(no_input_is_written_over),
        FOLDER_TEST(a_folder_keeps_the_tables_that_msprof_wrote),
        FOLDER_TEST(options_select_from_a_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
