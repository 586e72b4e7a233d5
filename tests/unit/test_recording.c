/* The instruction stream that a kernel's own source gives under TP_ISA_RECORD. */
#include <inttypes.h>

#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"
#include "tileprof/driver.h"

typedef struct {
    tp_observer observer;
    char text[4096];
    int64_t first_byte[8], loaded;
} transcript;

static void write_down(tp_observer *self, const tp_block *block, const tp_instruction *what)
{
    transcript *t = (transcript *)self;
    tp_text_append(t->text, sizeof t->text, "%s%s", tp_opcode_name(what->opcode),
                   what->with_scalar ? "s" : "");
    if (!what->queue)
        tp_text_append(t->text, sizeof t->text, ":%" PRId64 "%s", what->count,
                       what->dtype == TP_FLOAT16 ? "h" : "");
    tp_text_append(t->text, sizeof t->text, " ");
    if (what->opcode == TP_I_COPY_OUT && block->tile == 0)
        t->first_byte[block->index] = (int64_t)(uintptr_t)what->to;
    if (what->opcode == TP_I_COPY_IN)
        t->loaded += what->count;
}

/* No tensor has any memory. */
static transcript record(tp_case c)
{
    tp_plan plan;
    transcript t = {.observer.instruction = write_down};
    c.config.isa = TP_ISA_RECORD;
    assert_ok(tp_plan_init(&plan, &c, &err));
    const tp_launch launch = {.inputs = (const void *[TP_MAX_INPUTS]){0},
                              .outputs = (void *[TP_MAX_OUTPUTS]){0},
                              .observer = &t.observer};
    assert_ok(tp_plan_launch(&plan, &launch, &err));
    return t;
}

#define FIND_MAX "Load:100h ReduceMax:100 "
#define EXPONENTIATE "Load:100h Subs:100 Exp:100 Store:100 ReduceSum:100 Divs:1 "
#define SCALE "Load:100 Muls:100 Store:100h "

TEST(softmax_gives_its_instruction_stream)
{
    transcript t = record(CASE("SoftmaxV2", "staging=copy tile_length=200 block_dim=1 buffer_num=2",
                               SHAPE(TP_FLOAT16, 3, 100)));
    assert_string_equal(
        t.text, "Alloc CopyIn:200h EnQue "
                "DeQue Alloc " FIND_MAX EXPONENTIATE FIND_MAX SCALE EXPONENTIATE SCALE "EnQue Free "
                "DeQue CopyOut:200h Free "
                "Alloc CopyIn:100h EnQue "
                "DeQue Alloc " FIND_MAX EXPONENTIATE SCALE "EnQue Free "
                "DeQue CopyOut:100h Free ");
}

TEST(direct_staging_has_no_queues_or_copies)
{
    transcript t = record(CASE("Add", "staging=direct tile_length=64", SHAPE(TP_FLOAT32, 70)));
    assert_string_equal(t.text, "Load:64 Load:64 Add:64 Store:64 Load:6 Load:6 Add:6 Store:6 ");
}

TEST(a_resident_input_is_loaded_once_a_block)
{
    transcript t = record(
        CASE("LayerNorm", "staging=copy tile_length=10 block_dim=2", SHAPE(TP_FLOAT32, 8, 10)));
    assert_int_equal(t.loaded, 8 * 10 + 2 * (10 + 10));
}

TEST(offsets_go_past_32_bits)
{
    transcript t = record(CASE("Add", "staging=copy tile_length=1048576 block_dim=8",
                               SHAPE(TP_FLOAT16, 65536, 65536)));
    assert_int_equal(t.first_byte[7], 2 * INT64_C(3758096384));
    assert_int_equal(t.loaded, INT64_C(2) << 32);
}

TEST(blocks_split_as_in_ascend_c)
{
    static const int64_t lengths[] = {256, 256, 256, 256, 256, 240, 240, 239};
    for (int64_t block = 0, first = 0; block < 8; first += lengths[block++]) {
        tp_share share = tp_share_of(1999, 16, 8, block);
        assert_int_equal(share.first, first);
        assert_int_equal(share.count, lengths[block]);
    }
}

TEST(operations_are_counted_from_the_recording)
{
    rig *r = rig_open(CASE("SoftmaxV2", "", SHAPE(TP_FLOAT32, 7, 100)));
    assert_true(tp_driver.operations(&r->plan) == 7 * (5 * 100 + 1));
    rig_close(r);
}

TEST(a_recording_plan_cannot_be_mistaken_for_a_run)
{
    rig *r = rig_open(on_isa(TP_ISA_RECORD, CASE("Tanh", "", SHAPE(TP_FLOAT32, 7))));
    assert_refused(tp_plan_run(&r->plan, r->workload.inputs, r->workload.outputs, &err),
                   "computes nothing");
    tp_case product = on_isa(TP_ISA_RECORD, CASE("MatMul", "", SHAPE(TP_FLOAT32, 7, 7)));
    assert_refused(tp_plan_init(&r->plan, &product, &err), "MatMul cannot be recorded");
    rig_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(softmax_gives_its_instruction_stream),
        cmocka_unit_test(direct_staging_has_no_queues_or_copies),
        cmocka_unit_test(a_resident_input_is_loaded_once_a_block),
        cmocka_unit_test(offsets_go_past_32_bits),
        cmocka_unit_test(blocks_split_as_in_ascend_c),
        cmocka_unit_test(operations_are_counted_from_the_recording),
        cmocka_unit_test(a_recording_plan_cannot_be_mistaken_for_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
