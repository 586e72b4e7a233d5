/* Every operator against its reference, over seeded random shapes, types and tilings. */
#include "core/random.h"
#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

static uint64_t seed;

static int64_t between(int64_t low, int64_t high)
{
    return low + tp_random_below(&seed, high - low + 1);
}

/* Mostly one below, at or one above a size that some vector, group or tile has. */
static int64_t awkward_size(int64_t limit)
{
    int64_t size = between(0, 2) ? (INT64_C(1) << between(0, 9)) + between(-1, 1) : between(1, 700);
    return size == 0 && between(0, 3) ? 1 : size <= limit ? size : between(1, limit);
}

static tp_tensor random_tensor(int lowest_rank)
{
    static const tp_dtype types[] = {TP_FLOAT32, TP_FLOAT16, TP_BFLOAT16};
    tp_tensor tensor = {.dtype = types[between(0, 2)], .rank = (int)between(lowest_rank, 4)};
    int64_t room = 3000;
    for (int d = tensor.rank - 1; d >= 0; d--) {
        tensor.shape[d] = awkward_size(room);
        room /= tp_max(1, tensor.shape[d]);
    }
    return tensor;
}

static void set(tp_case *c, const char *name, int64_t value)
{
    assert_ok(tp_config_set_int(&c->config, name, value, &err));
}

static void draw_elementwise(tp_case *c)
{
    const tp_tensor whole = random_tensor(0);
    c->input_count = tp_port_count(c->config.op->inputs);
    for (int i = 0; i < c->input_count; i++) {
        tp_tensor *input = &c->inputs[i];
        *input = whole;
        if (between(0, 1))
            continue;
        input->rank = (int)between(0, whole.rank);
        for (int d = 0; d < input->rank; d++)
            input->shape[d] = between(0, 2) ? whole.shape[d + whole.rank - input->rank] : 1;
    }
}

static void draw_softmax(tp_case *c)
{
    const tp_tensor x = c->inputs[c->input_count++] = random_tensor(1);
    int64_t axes[TP_MAX_RANK],
        mask = between(0, 1) ? between(1, (1 << x.rank) - 1) : 1 << (x.rank - 1);
    int count = 0;
    for (int d = 0; d < x.rank; d++)
        if (mask >> d & 1)
            axes[count++] = between(0, 1) ? d : d - x.rank;
    assert_ok(tp_config_set_ints(&c->config, "axes", axes, count, &err));
    set(c, "half_to_float", x.dtype == TP_FLOAT16 && between(0, 1));
}

static void draw_layer_norm(tp_case *c)
{
    const tp_tensor x = c->inputs[c->input_count++] = random_tensor(1);
    set(c, "begin_norm_axis", between(-x.rank, x.rank - 1));
    if (between(0, 1))
        set(c, "begin_params_axis", between(-x.rank, x.rank - 1));
    tp_case_complete(c);
    assert_ok(tp_case_resolve(c, &err));
    c->output_count = (int)between(1, 3);
    if (between(0, 3) == 0)
        c->outputs[1].dtype = TP_UNDEFINED;
}

static void draw_mat_mul(tp_case *c)
{
    const tp_dtype dtype = random_tensor(0).dtype;
    int64_t m = awkward_size(33), n = awkward_size(140), k = awkward_size(40);
    int64_t flip_x1 = between(0, 1), flip_x2 = between(0, 1);
    c->inputs[0] = flip_x1 ? SHAPE(dtype, k, m) : SHAPE(dtype, m, k);
    c->inputs[1] = flip_x2 ? SHAPE(dtype, n, k) : SHAPE(dtype, k, n);
    c->inputs[2] = SHAPE(dtype, n);
    c->input_count = (int)between(2, 3);
    set(c, "transpose_x1", flip_x1);
    set(c, "transpose_x2", flip_x2);
}

/* Operators with no row here are drawn as elementwise ones. */
static const struct {
    const char *op;
    void (*draw)(tp_case *c);
} drawers[] = {
    {"SoftmaxV2", draw_softmax}, {"LayerNorm", draw_layer_norm}, {"MatMul", draw_mat_mul}};

static tp_case draw_case(const tp_op *op)
{
    tp_case c = {.config = tp_config_defaults(op)};
    void (*draw)(tp_case *) = draw_elementwise;
    for (int i = 0; i < TP_COUNT(drawers); i++)
        if (strcmp(drawers[i].op, op->name) == 0)
            draw = drawers[i].draw;
    draw(&c);
    const int64_t values[TP_PARAM_COUNT] = {[TP_BLOCK_DIM] = between(1, 9),
                                            [TP_BUFFER_NUM] = between(1, 4),
                                            [TP_STAGING] = between(0, 1)};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (op->schedule->params >> p & 1 && between(0, 4))
            c.config.tiling.value[p] = p < TP_BLOCK_DIM ? tp_max(1, awkward_size(999)) : values[p];
    return c;
}

/* Each tensor gets an allocation of its exact size at an odd alignment, so that the sanitizer sees
 * any access past its end. The result must be the one that was verified, to the bit. */
static void assert_same_on_tight_memory(const rig *r)
{
    const tp_case *c = &r->workload.of;
    char *memory[TP_MAX_INPUTS + TP_MAX_OUTPUTS] = {0};
    void *data[TP_MAX_INPUTS + TP_MAX_OUTPUTS] = {0};
    const int count = c->input_count + c->output_count;
    for (int i = 0; i < count; i++) {
        const tp_tensor *t = i < c->input_count ? &c->inputs[i] : &c->outputs[i - c->input_count];
        int64_t skew = between(1, 17) * tp_max(1, tp_dtype_size(t->dtype));
        memory[i] = calloc((size_t)(skew + tp_tensor_bytes(t)), 1);
        require(memory[i], "out of memory");
        data[i] = memory[i] + skew;
        if (i < c->input_count)
            memcpy(data[i], t->data, (size_t)tp_tensor_bytes(t));
    }
    for (tp_pass pass = TP_PASS_COUNT; pass-- > TP_PASS_FULL;) {
        tp_launch launch = {(const void *const *)data, data + c->input_count, pass, NULL};
        assert_ok(tp_plan_launch(&r->plan, &launch, &err));
    }
    for (int i = 0; i < count; i++) {
        const tp_tensor *t = i < c->input_count ? &c->inputs[i] : &c->outputs[i - c->input_count];
        assert_memory_equal(data[i], t->data, (size_t)tp_tensor_bytes(t));
        free(memory[i]);
    }
}

TEST(every_operator_matches_its_reference)
{
    for (int index = 0; tp_op_at(index); index++)
        FOR_EACH_ISA (isa)
            for (int round = 0; round < 250; round++) {
                rig *r = rig_open(on_isa(isa, draw_case(tp_op_at(index))));
                r->plan.streaming = between(0, 1); /* Otherwise only huge tensors would reach it. */
                rig_assert_right(r);
                assert_same_on_tight_memory(r);
                rig_close(r);
            }
}

TEST(running_in_place_gives_the_same_bits)
{
    int tried = 0;
    for (int index = 0; tp_op_at(index); index++)
        for (int round = 0; round < 60 && tp_op_at(index)->in_place; round++) {
            rig *r = rig_open(draw_case(tp_op_at(index)));
            void *x = r->workload.of.inputs[0].data, *y = r->workload.outputs[0];
            if (r->plan.input_bytes[0] == r->plan.output_bytes[0]) {
                rig_assert_right(r);
                r->workload.outputs[0] = x;
                assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
                assert_memory_equal(x, y, (size_t)r->plan.output_bytes[0]);
                tried++;
            }
            rig_close(r);
        }
    assert_true(tried > 100);
}

typedef struct {
    tp_expectation expect;
    const tp_case *of;
    int64_t piece, seen;
} piece_auditor;

static void audit(tp_expectation *self, int output, int64_t index, double value, double slack)
{
    (void)value, (void)slack;
    piece_auditor *auditor = (piece_auditor *)self;
    const tp_op *op = auditor->of->config.op;
    assert_int_equal(op->piece_of ? op->piece_of(auditor->of, output, index) : index,
                     auditor->piece);
    auditor->seen++;
}

TEST(an_element_leads_back_to_its_piece)
{
    for (int index = 0; tp_op_at(index); index++) {
        piece_auditor auditor = {.expect.element = audit};
        for (int round = 0; round < 20; round++) {
            rig *r = rig_open(draw_case(tp_op_at(index)));
            const tp_case *c = auditor.of = &r->workload.of;
            for (auditor.piece = 0; auditor.piece < c->config.op->pieces(c).count; auditor.piece++)
                c->config.op->reference(c, auditor.piece, &auditor.expect);
            rig_close(r);
        }
        assert_true(auditor.seen > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_matches_its_reference),
        cmocka_unit_test(running_in_place_gives_the_same_bits),
        cmocka_unit_test(an_element_leads_back_to_its_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
