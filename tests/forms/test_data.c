/* .npy and raw inputs, and .npy outputs. */
#include <math.h>

#include "kernels/forms/npy.h"
#include "tests/forms/forms_test.h"

static const float counting[] = {0, 1, 2, 3, 4, 5};

#define HEADER(type, order, shape)                                                                 \
    "{'descr': '" type "', 'fortran_order': " order ", 'shape': " shape ", }"
#define PLAIN_HEADER HEADER("<f4", "False", "(2, 3)")

static void write_npy(const char *path, int version, const char *header, const void *data,
                      size_t bytes)
{
    FILE *out = fopen(path, "wb");
    require(out, "cannot write %s", path);
    uint32_t length = (uint32_t)strlen(header) + 1;
    fprintf(out, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, version == 1 ? 2 : 4, 1, out);
    fprintf(out, "%s\n", header);
    fwrite(data, 1, bytes, out);
    assert_int_equal(fclose(out), 0);
}

static void assert_reads_as_counting(const char *path)
{
    float values[6] = {0};
    notes[0] = '\0';
    assert_ok(tp_data_read(path, &TP_TENSOR(values, TP_FLOAT32, 2, 3), keep_note, &err));
    for (int i = 0; i < 6; i++)
        assert_true(values[i] == counting[i]);
}

TEST(every_version_and_spelling_of_the_header_is_read)
{
    for (int version = 1; version <= 3; version++) {
        write_npy("x.npy", version, PLAIN_HEADER, counting, sizeof counting);
        assert_reads_as_counting("x.npy");
    }
    write_npy("x.bin", 1, "{\"shape\":(2L,3L),\"fortran_order\":False,\"descr\":\"=f4\"}", counting,
              sizeof counting);
    assert_reads_as_counting("x.bin");
    assert_string_equal(notes, "");
}

TEST(big_endian_bytes_are_swapped)
{
    uint32_t swapped[6];
    memcpy(swapped, counting, sizeof swapped);
    for (int i = 0; i < 6; i++)
        swapped[i] = __builtin_bswap32(swapped[i]);
    write_npy("x.npy", 1, HEADER(">f4", "False", "(2, 3)"), swapped, sizeof swapped);
    assert_reads_as_counting("x.npy");
}

TEST(fortran_order_is_rearranged_across_chunks)
{
    enum { A = 7, B = 31, C = 43 };
    static float stored[C][B][A], loaded[A * B * C];
    for (int a = 0; a < A; a++)
        for (int b = 0; b < B; b++)
            for (int c = 0; c < C; c++)
                stored[c][b][a] = (float)((a * B + b) * C + c);
    write_npy("x.npy", 1, HEADER("<f4", "True", "(7, 31, 43)"), stored, sizeof stored);
    assert_ok(tp_data_read("x.npy", &TP_TENSOR(loaded, TP_FLOAT32, A, B, C), keep_note, &err));
    for (int i = 0; i < A * B * C; i++)
        assert_true(loaded[i] == (float)i);
}

TEST(another_float_type_is_converted_and_the_user_told)
{
    /* The third is just above a tie, which rounding through float32 would lose. */
    const double wide[] = {1, -1e6, 1 + 0x1p-11 + 0x1p-40, INFINITY};
    write_npy("x.npy", 1, HEADER("<f8", "False", "(4,)"), wide, sizeof wide);
    uint16_t halves[4];
    notes[0] = '\0';
    assert_ok(tp_data_read("x.npy", &TP_TENSOR(halves, TP_FLOAT16, 4), keep_note, &err));
    assert_memory_equal(halves, ((uint16_t[]){0x3C00, 0xFC00, 0x3C01, 0x7C00}), sizeof halves);
    assert_contains(notes, "converted 'x.npy' from float64 to float16");
    assert_contains(notes, "1 of its values became infinite");
}

TEST(shape_and_type_come_from_the_files)
{
    write_npy("x.npy", 1, HEADER("<f2", "False", "(4, 3)"), counting, 24);
    write_npy("row.npy", 1, HEADER("<f2", "False", "(3,)"), counting, 6);
    tp_test_write_bytes("row.bin", counting, 6);
    assert_ok(LIST("Add", INPUTS("x.npy", "row.npy")));
    assert_case(0, "Add float16 4x3, 3");
    assert_ok(LIST("LayerNorm", INPUTS("x.npy", "row.bin", "row.npy")));
    assert_case(0, "LayerNorm float16 4x3, 3, 3");
    assert_ok(LIST("Tanh", INPUTS("x.npy"), DTYPE("bf16")));
    assert_case(0, "Tanh bfloat16 4x3");
    write_npy("brain.npy", 1, HEADER("<V2", "False", "()"), counting, 2);
    assert_ok(LIST("Tanh", INPUTS("brain.npy")));
    assert_case(0, "Tanh bfloat16 scalar");

    assert_refused(LIST("Tanh", INPUTS("x.npy"), SHAPES("3x4")), "'x.npy' has shape 4x3, not 3x4");
    assert_refused(LIST("Tanh", INPUTS("x.npy", "row.npy")), "'row.npy' is one too many");
    assert_refused(LIST("Add", INPUTS("x.npy", "brain.npy")), "choose one with --dtype");
}

TEST(nothing_is_converted_unasked)
{
    write_npy("x.npy", 1, HEADER("<f8", "False", "(3,)"), counting, 24);
    assert_refused(LIST("Tanh", INPUTS("x.npy")), "add --dtype float32");
    write_npy("x.npy", 1, HEADER("<i4", "False", "(6,)"), counting, 24);
    assert_refused(LIST("Tanh", INPUTS("x.npy"), DTYPE("float32")),
                   "only float types are converted");
}

TEST(an_input_left_without_a_file_gets_a_note)
{
    write_npy("x.npy", 1, PLAIN_HEADER, counting, sizeof counting);
    assert_ok(LIST("Add", INPUTS("x.npy")));
    float first[6] = {0};
    tp_case c = *case_at(0);
    c.inputs[0].data = first;
    assert_ok(tp_listed_case_load(&cases.items[0], &c, keep_note, &err));
    assert_true(first[5] == 5);
    assert_contains(notes, "x2 has no --input");
}

TEST(raw_data_must_have_the_size_of_its_shape)
{
    tp_test_write_bytes("x.BIN", counting, sizeof counting);
    assert_reads_as_counting("x.BIN");
    assert_refused(LIST("Tanh", INPUTS("x.BIN")), "give it a --shape");
    assert_refused(LIST("Tanh", INPUTS("x.BIN"), SHAPES("7")),
                   "holds 24 bytes, but float32 7 takes 28");
    assert_refused(LIST("Tanh", INPUTS("x.BIN"), SHAPES("12")), "its size suits float16");
    assert_refused(LIST("Tanh", INPUTS("x.BIN"), SHAPES("N"), DIMS("N=6,7")), "takes 28");
}

TEST(a_file_that_is_not_data_is_refused_by_its_cause)
{
    static const struct {
        const char *header, *message;
    } faults[] = {
        {HEADER("<f4", "False", "(7,)"), "cut short"},
        {HEADER("<f4", "False", "(5,)"), "save one array to a file"},
        {HEADER("<c8", "False", "(3,)"), "type '<c8' is not supported"},
        {HEADER("|O", "False", "(3,)"), "type '|O' is not supported"},
        {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (6,)}", "records"},
        {HEADER("<f4", "0", "(6,)"), "no valid 'fortran_order'"},
        {HEADER("<f4", "False", "(6,"), "no valid 'shape'"},
        {HEADER("<f4", "False", "(-6,)"), "0 or more"},
        {HEADER("<f4", "False", "(4294967296, 4294967296)"), "limit of 2^56"},
        {HEADER("<f4", "False", "(1, 1, 1, 1, 1, 1, 1, 1, 6)"), "rank 9"},
        {"", "no valid 'descr'"},
    };
    tp_data_file file;
    for (int i = 0; i < TP_COUNT(faults); i++) {
        write_npy("x.npy", 1, faults[i].header, counting, sizeof counting);
        assert_refused(tp_data_inspect("x.npy", &file, &err), faults[i].message);
        assert_contains(err.message, "'x.npy'");
    }
    write_npy("x.npy", 4, PLAIN_HEADER, counting, sizeof counting);
    assert_refused(tp_data_inspect("x.npy", &file, &err), "version 4.0");
    tp_test_write("x.npz", "PK");
    assert_refused(tp_data_inspect("x.npz", &file, &err), "archive");
    tp_test_write("x.csv", "1,2\n");
    assert_refused(tp_data_inspect("x.csv", &file, &err), "not a data file");
    assert_refused(tp_data_inspect(".", &file, &err), "not a regular file");
    assert_refused(tp_data_inspect("gone.npy", &file, &err), "cannot read 'gone.npy'");
}

TEST(a_file_cut_at_any_byte_is_refused)
{
    write_npy("x.npy", 2, PLAIN_HEADER, counting, sizeof counting);
    size_t length;
    const char *whole = tp_test_read("x.npy", &length);
    for (size_t kept = 0; kept < length; kept++) {
        tp_data_file file;
        tp_test_write_bytes("x.npy", whole, kept);
        assert_refused(tp_data_inspect("x.npy", &file, &err), "'x.npy'");
    }
}

TEST(a_saved_file_has_the_bytes_that_numpy_writes)
{
    float values[6];
    memcpy(values, counting, sizeof values);
    assert_ok(tp_npy_save("y.npy", &TP_TENSOR(values, TP_FLOAT32, 6), &err));
    char expected[129];
    memcpy(expected, "\x93NUMPY\x01\x00\x76\x00", 11);
    snprintf(expected + 10, sizeof expected - 10, "%-117s\n", HEADER("<f4", "False", "(6,)"));
    size_t length;
    const char *saved = tp_test_read("y.npy", &length);
    assert_int_equal(length, 128 + sizeof values);
    assert_memory_equal(saved, expected, 128);
    assert_memory_equal(saved + 128, counting, sizeof counting);
}

TEST(every_finite_bfloat16_survives_saving_as_float32)
{
    enum { FINITE = 0x7F80 };
    static uint16_t values[2][FINITE], back[2][FINITE];
    for (int bits = 0; bits < FINITE; bits++) {
        values[0][bits] = (uint16_t)bits;
        values[1][bits] = (uint16_t)(bits | 0x8000);
    }
    assert_ok(tp_npy_save("y.npy", &TP_TENSOR(values, TP_BFLOAT16, 2, FINITE), &err));
    tp_data_file file;
    assert_ok(tp_data_inspect("y.npy", &file, &err));
    assert_int_equal(file.holds.dtype, TP_FLOAT32);
    assert_ok(tp_data_read("y.npy", &TP_TENSOR(back, TP_BFLOAT16, 2, FINITE), keep_note, &err));
    assert_memory_equal(back, values, sizeof values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_version_and_spelling_of_the_header_is_read),
        FOLDER_TEST(big_endian_bytes_are_swapped),
        FOLDER_TEST(fortran_order_is_rearranged_across_chunks),
        FOLDER_TEST(another_float_type_is_converted_and_the_user_told),
        FOLDER_TEST(shape_and_type_come_from_the_files),
        FOLDER_TEST(nothing_is_converted_unasked),
        FOLDER_TEST(an_input_left_without_a_file_gets_a_note),
        FOLDER_TEST(raw_data_must_have_the_size_of_its_shape),
        FOLDER_TEST(a_file_that_is_not_data_is_refused_by_its_cause),
        FOLDER_TEST(a_file_cut_at_any_byte_is_refused),
        FOLDER_TEST(a_saved_file_has_the_bytes_that_numpy_writes),
        FOLDER_TEST(every_finite_bfloat16_survives_saving_as_float32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
