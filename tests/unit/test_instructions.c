/* Kernels that run their own loop on the instruction layer, as Ascend C source does. */
#include <math.h>

#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"
#include "tileprof/block.h"

enum { TILE = 100, LOCAL_BYTES = 4096, WORKSPACE_FLOATS = 1000 };

static void choose(tp_plan *plan)
{
    if (plan->tiling.value[TP_BLOCK_DIM] == TP_AUTO)
        plan->tiling.value[TP_BLOCK_DIM] = 3;
}

static void prepare(tp_plan *plan)
{
    plan->local_bytes = LOCAL_BYTES;
    plan->workspace_bytes = WORKSPACE_FLOATS * sizeof(float);
}

/* The case's operator lends its prototype and reference to `kernel`. */
static rig *open_kernel(tp_case c, void (*kernel)(tp_block *))
{
    static tp_op op;
    static tp_schedule schedule;
    schedule = (tp_schedule){
        .params = 1U << TP_BLOCK_DIM, .choose = choose, .prepare = prepare, .run_block = kernel};
    op = *c.config.op;
    op.schedule = &schedule;
    op.lower = NULL;
    c.config.op = &op;
    return rig_open(c);
}

static void add_kernel(tp_block *block)
{
    const tp_tensor *shape = &block->plan->of.outputs[0];
    const tp_dtype dtype = shape->dtype;
    const tp_share share = tp_share_of(tp_tensor_elements(shape), 16, block->dim, block->index);
    tp_queue in[2], out;
    for (int i = 0; i < 3; i++)
        tp_queue_init(block, i < 2 ? &in[i] : &out, 2, TILE * tp_dtype_size(dtype));
    for (int64_t done = 0; done < share.count; done += TILE, block->tile++) {
        int64_t count = tp_min(TILE, share.count - done);
        for (int i = 0; i < 2; i++) {
            void *slot = tp_queue_alloc(block, &in[i]);
            tp_copy_in(block, slot, block->inputs[i], dtype, NULL, share.first + done, count);
            tp_queue_push(block, &in[i], slot);
        }
        void *a = tp_queue_pop(block, &in[0]), *b = tp_queue_pop(block, &in[1]);
        void *sum = tp_queue_alloc(block, &out);
        tp_vector(block, &(tp_instruction){TP_I_ADD, dtype, count, sum, .from = {a, b}});
        tp_queue_push(block, &out, sum);
        tp_queue_free(block, &in[0], a);
        tp_queue_free(block, &in[1], b);
        sum = tp_queue_pop(block, &out);
        tp_copy_out(block, block->outputs[0], sum, dtype, NULL, share.first + done, count);
        tp_queue_free(block, &out, sum);
    }
}

TEST(a_kernel_with_its_own_loop_is_right)
{
    FOR_EACH_ISA (isa)
        for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++) {
            rig *r = open_kernel(on_isa(isa, CASE("Add", "", SHAPE(dtype, 1999))), add_kernel);
            rig_assert_right(r);
            rig_close(r);
        }
}

TEST(its_pipes_come_from_its_spans)
{
    rig *r = open_kernel(CASE("Add", "block_dim=1", SHAPE(TP_FLOAT32, 1999)), add_kernel);
    tp_run run;
    rig_measure(r, 0, &run);
    assert_int_equal(run.pipe_method, TP_PIPES_BUSY);
    assert_true(run.pipes[TP_PIPE_MTE2].known && !run.pipes[TP_PIPE_SCALAR].known);
    assert_false(run.gflops.known);
    assert_int_equal(run.timeline.lane_count, 3);
    for (int lane = 0; lane < 3; lane++)
        assert_int_equal(run.timeline.lanes[lane].span_count, 20);
    tp_run_free(&run);
    rig_close(r);
}

static tp_instruction call;

static void one_call_kernel(tp_block *block)
{
    call.to = block->outputs[0];
    call.from[0] = block->inputs[0];
    call.from[1] = block->inputs[1];
    tp_vector(block, &call);
}

static double exact(tp_opcode opcode, double a, double b)
{
    const double results[TP_OPCODE_COUNT] = {
        [TP_I_ADD] = a + b,
        [TP_I_SUB] = a - b,
        [TP_I_MUL] = a * b,
        [TP_I_DIV] = a / b,
        [TP_I_MAX] = fmax(a, b),
        [TP_I_MIN] = fmin(a, b),
        [TP_I_ABS] = fabs(a),
        [TP_I_SQRT] = sqrt(a),
        [TP_I_EXP] = exp(a),
        [TP_I_TANH] = tanh(a),
        [TP_I_SIGMOID] = 1 / (1 + exp(-a)),
        [TP_I_REDUCE_SUM] = a + b,
        [TP_I_REDUCE_MAX] = fmax(a, b),
    };
    return results[opcode];
}

static void assert_call_is_right(rig *r)
{
    const tp_tensor *x = r->workload.of.inputs;
    const bool reduces = call.opcode >= TP_I_REDUCE_SUM;
    double folded = tp_tensor_get(&x[0], 0);
    for (int i = 1; reduces && i < call.count; i++)
        folded = exact(call.opcode, folded, tp_tensor_get(&x[0], i));
    assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
    for (int i = 0; i < (reduces ? 1 : call.count); i++) {
        double b = call.with_scalar ? call.scalar : tp_tensor_get(&x[1], i);
        double want = reduces ? folded : exact(call.opcode, tp_tensor_get(&x[0], i), b);
        double got = rig_output(r, 0, i), ulps = call.dtype == TP_FLOAT32 ? 4 : 1;
        require(isnan(want) ? isnan(got)
                            : got == tp_dtype_round(call.dtype, want) ||
                                  fabs(got - want) <= ulps * tp_dtype_ulp(call.dtype, want),
                "%s gives %g for %g", tp_opcode_name(call.opcode), got, want);
    }
}

TEST(every_vector_call_matches_libm)
{
    FOR_EACH_ISA (isa)
        for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++) {
            rig *r = open_kernel(on_isa(isa, CASE("Add", "block_dim=1", SHAPE(dtype, 131))),
                                 one_call_kernel);
            FILL(r, 0, -3.25, 0.5, 7, -100, 11, 0.015625, 100, 2, -15);
            for (tp_opcode opcode = TP_I_ADD; opcode < TP_OPCODE_COUNT; opcode++)
                for (int scalar = 0; scalar < 2 && opcode != TP_I_FMA; scalar++) {
                    call =
                        (tp_instruction){opcode, dtype, 131, .with_scalar = scalar, .scalar = 1.5F};
                    assert_call_is_right(r);
                }
            rig_close(r);
        }
}

static void queue_order_kernel(tp_block *block)
{
    tp_queue queue;
    tp_queue_init(block, &queue, 3, 1);
    for (int round = 0; round < 20; round++) {
        void *first = tp_queue_alloc(block, &queue), *second = tp_queue_alloc(block, &queue);
        tp_queue_push(block, &queue, second);
        tp_queue_push(block, &queue, first);
        assert_ptr_equal(first, queue.memory + round * 2 % 3 * TP_LINE_BYTES);
        assert_ptr_equal(tp_queue_pop(block, &queue), second);
        assert_ptr_equal(tp_queue_pop(block, &queue), first);
        tp_queue_free(block, &queue, first);
        tp_queue_free(block, &queue, second);
    }
}

TEST(slots_go_round_in_turn_and_leave_in_the_order_pushed)
{
    rig *r = open_kernel(CASE("Add", "block_dim=1", SHAPE(TP_FLOAT32, 1)), queue_order_kernel);
    assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
    rig_close(r);
}

static void *workspaces[3];

/* Each block's share goes through the workspace on its way. */
static void workspace_kernel(tp_block *block)
{
    tp_share share = tp_share_of(WORKSPACE_FLOATS, 16, block->dim, block->index);
    void *local = tp_local_alloc(block, LOCAL_BYTES);
    workspaces[block->index] = block->workspace;
    tp_copy_in(block, local, block->inputs[0], TP_FLOAT32, NULL, share.first, share.count);
    tp_copy_out(block, block->workspace, local, TP_FLOAT32, NULL, share.first, share.count);
    memset(local, 0, LOCAL_BYTES);
    tp_copy_in(block, local, block->workspace, TP_FLOAT32, NULL, share.first, share.count);
    tp_vector(block, &(tp_instruction){TP_I_TANH, TP_FLOAT32, share.count, local, .from = {local}});
    tp_copy_out(block, block->outputs[0], local, TP_FLOAT32, NULL, share.first, share.count);
}

TEST(blocks_share_one_workspace_apart_from_their_local_buffers)
{
    rig *r = open_kernel(CASE("Tanh", "", SHAPE(TP_FLOAT32, WORKSPACE_FLOATS)), workspace_kernel);
    rig_assert_right(r);
    assert_true(workspaces[0] == workspaces[1] && workspaces[1] == workspaces[2]);
    rig_close(r);
}

static int mistake;

static void faulty_kernel(tp_block *block)
{
    if (block->index != 2)
        return;
    tp_queue queue;
    tp_queue_init(block, &queue, 1, 64);
    void *slot = tp_queue_alloc(block, &queue);
    switch (mistake) {
    case 0:
        tp_queue_alloc(block, &queue);
        break;
    case 1:
        tp_queue_pop(block, &queue);
        break;
    case 2:
        tp_queue_push(block, &queue, slot);
        tp_queue_free(block, &queue, slot);
        break;
    case 3:
        tp_queue_push(block, &queue, (char *)slot + 4);
        break;
    case 4:
        tp_local_alloc(block, LOCAL_BYTES);
        break;
    case 5:
        tp_vector(block, &(tp_instruction){TP_I_ADD, TP_INT32, 1, slot, .from = {slot, slot}});
        break;
    default:
        tp_vector(block, &(tp_instruction){TP_I_ADD, TP_FLOAT32, 1, slot, .from = {slot}});
    }
}

TEST(a_broken_rule_ends_the_launch_with_a_status)
{
    static const char *const messages[] = {
        "all 1 slots of a queue are held",
        "popped an empty queue",
        "freed a slot that is not in hand",
        "pushed a slot that is not in hand",
        "4096 bytes of local buffer were asked for, with 4032 of 4096 left",
        "Add on int32 is no vector call",
        "Add lacks an operand",
    };
    rig *r = open_kernel(CASE("Add", "", SHAPE(TP_FLOAT32, 1)), faulty_kernel);
    for (mistake = 0; mistake < TP_COUNT(messages); mistake++) {
        assert_int_equal(tp_plan_run(&r->plan, r->workload.inputs, r->workload.outputs, &err),
                         TP_ERR_KERNEL);
        assert_contains(err.message, "Add, block 2, tile 0: ");
        assert_contains(err.message, messages[mistake]);
    }
    rig_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_with_its_own_loop_is_right),
        cmocka_unit_test(its_pipes_come_from_its_spans),
        cmocka_unit_test(every_vector_call_matches_libm),
        cmocka_unit_test(slots_go_round_in_turn_and_leave_in_the_order_pushed),
        cmocka_unit_test(blocks_share_one_workspace_apart_from_their_local_buffers),
        cmocka_unit_test(a_broken_rule_ends_the_launch_with_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
