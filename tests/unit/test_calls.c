/* The calling convention: what it refuses, and what it promises about threads and memory. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/machine.h"
#include "core/pool.h"
#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

static void assert_case_refused(tp_case c, const char *message)
{
    tp_plan plan;
    assert_refused(tp_plan_init(&plan, &c, &err), message);
}

TEST(one_call_infers_checks_and_runs)
{
    float x[2][2] = {{1, 3}, {-2, 2}}, gamma[] = {1, 2}, beta[] = {0, 10}, y[4];
    tp_config config;
    assert_ok(tp_config_init(&config, "layernorm", &err));
    const tp_tensor inputs[] = {TP_TENSOR(x, TP_FLOAT32, 2, 2), TP_TENSOR(gamma, TP_FLOAT32, 2),
                                TP_TENSOR(beta, TP_FLOAT32, 2)};
    tp_tensor output = {.data = y};
    assert_refused(tp_infer(inputs, 3, &output, 1, &config, &err), "set both axes to -1");
    assert_ok(tp_config_set_int(&config, "begin_norm_axis", -1, &err));
    assert_ok(tp_config_set_int(&config, "begin_params_axis", -1, &err));
    assert_ok(tp_config_set_float(&config, "epsilon", 0, &err));
    assert_ok(tp_infer(inputs, 3, &output, 1, &config, &err));
    assert_ok(tp_call(inputs, 3, &output, 1, &config, &err));
    assert_memory_equal(y, ((float[]){-1, 12, -1, 12}), sizeof y);
}

TEST(bad_settings_are_refused_and_change_nothing)
{
    tp_config config;
    assert_refused(tp_config_init(&config, "Sigmiod", &err), "did you mean 'Sigmoid'?");
    assert_refused(tp_config_set_int(&config, "block_dim", 1, &err), "call tp_config_init");
    assert_refused(tp_config_init(&config, "AddCustom", &err), "did you mean 'Add'?");
    assert_refused(tp_config_init(&config, "Conv2D", &err), "choose from Add, ");
    assert_ok(tp_config_init(&config, "LayerNorm", &err));
    static const char *const bad[][3] = {
        {"block_dim", "0", "block_dim=0 is out of range: use 1 to 65535"},
        {"block_dim", "65536", "use 1 to 65535"},
        {"tile_length", "4k", "not a whole number"},
        {"staging", "cpy", "did you mean 'copy'?"},
        {"eps", "1", "did you mean 'epsilon'?"},
        {"epsilon", "nan", "finite"},
        {"epsilon", "1e60", "finite float32"},
        {"begin_norm_axis", "1,2", "a whole number"},
        {"tile_k", "8", "unknown attribute or parameter 'tile_k'"},
    };
    for (int i = 0; i < TP_COUNT(bad); i++)
        assert_refused(tp_config_set_text(&config, bad[i][0], bad[i][1], &err), bad[i][2]);
    assert_string_equal(tp_tiling_label(&config.tiling).text, "");
    assert_string_equal(tp_attr_label(TP_ATTR_FLOAT, &config.attrs[2]).text, "1e-07");
}

TEST(bad_cases_name_the_value_at_fault)
{
    const tp_tensor matrix = SHAPE(TP_FLOAT32, 4, 5);
    assert_case_refused(CASE("Add", "", SHAPE(TP_FLOAT16, 4294967296, 4294967296)),
                        "past the limit");
    assert_case_refused(CASE("Add", "", SHAPE(TP_FLOAT16, INT64_C(1) << 40, 1),
                             SHAPE(TP_FLOAT16, INT64_C(1) << 40)),
                        "output y: shape");
    assert_case_refused(CASE("Add", "", SHAPE(TP_FLOAT32, 4, -1)), "dimension 1 of shape 4x-1");
    assert_case_refused(CASE("Add", "", ((tp_tensor){.dtype = TP_FLOAT32, .rank = 9})), "rank 9");
    assert_case_refused(CASE("Add", "", SHAPE(TP_INT32, 4)), "type int32 is not supported");
    assert_case_refused(CASE("Add", "", matrix, SHAPE(TP_FLOAT16, 5)), "the same type");
    assert_case_refused(CASE("Add", "", matrix, SHAPE(TP_FLOAT32, 4)),
                        "4x5 and 4 do not broadcast");
    assert_case_refused(CASE("Tanh", "", matrix, matrix), "given 2 inputs");
    assert_case_refused(CASE("Softmax", "axes=2", matrix), "axes=2 is no axis of shape 4x5");
    assert_case_refused(CASE("Softmax", "axes=1,-1", matrix), "twice");
    assert_case_refused(CASE("Softmax", "half_to_float=1", matrix), "is for float16");
    assert_case_refused(CASE("LayerNorm", "epsilon=-1", matrix), "negative");
    assert_case_refused(CASE("MatMul", "", matrix, matrix), "has K = 5 but x2 4x5 has K = 4");
    assert_case_refused(CASE("MatMul", "", SHAPE(TP_FLOAT32, 2, 3, 4)), "give a matrix");
    tp_case c = CASE("Tanh", "", matrix);
    c.config.threads = 0;
    assert_case_refused(c, "threads=0");
    c.outputs[c.output_count++] = SHAPE(TP_FLOAT32, 5, 4);
    assert_case_refused(c, "declared float32 5x4, but the inputs give float32 4x5");
}

TEST(bad_pointers_are_refused_before_anything_is_written)
{
    float memory[32] = {0};
    rig *add = rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 4), SHAPE(TP_FLOAT32, 1)));
    const void *inputs[] = {memory, memory + 8};
    assert_refused(tp_plan_run(&add->plan, inputs, (void *[]){NULL}, &err), "the data of y");
    assert_refused(tp_plan_run(&add->plan, inputs, (void *[]){(char *)memory + 65}, &err),
                   "aligned");
    assert_refused(tp_plan_run(&add->plan, inputs, (void *[]){memory + 1}, &err), "y overlaps x1");
    assert_refused(tp_plan_run(&add->plan, inputs, (void *[]){memory + 8}, &err), "y overlaps x2");
    rig *product = rig_open(CASE("MatMul", "", SHAPE(TP_FLOAT32, 2, 2)));
    assert_refused(tp_plan_run(&product->plan, inputs, (void *[]){memory}, &err), "y overlaps x1");
    rig_close(add);
    rig_close(product);
}

static rig *shared;

/* Returns its argument when every result was right. */
static void *call_often(void *argument)
{
    size_t bytes = (size_t)shared->plan.output_bytes[0];
    void *y = malloc(bytes);
    for (int round = 0; y && round < 100 && argument; round++) {
        memset(y, 0, bytes);
        if (tp_plan_run(&shared->plan, shared->workload.inputs, &y, NULL) != TP_OK ||
            memcmp(y, shared->workload.outputs[0], bytes) != 0)
            argument = NULL;
    }
    free(y);
    return y ? argument : NULL;
}

static void open_shared(void)
{
    shared = rig_open(CASE("SoftmaxV2", "staging=copy block_dim=5", SHAPE(TP_FLOAT32, 50, 300)));
    rig_assert_right(shared);
}

TEST(one_plan_runs_on_several_threads_at_once)
{
    open_shared();
    pthread_t threads[6];
    for (int i = 0; i < TP_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, call_often, shared), 0);
    for (int i = 0; i < TP_COUNT(threads); i++) {
        void *right;
        pthread_join(threads[i], &right);
        assert_non_null(right);
    }
    rig_close(shared);
}

TEST(a_forked_child_gets_a_pool_of_its_own)
{
    open_shared();
    pid_t child = fork();
    if (child == 0)
        _exit(call_often(shared) ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    rig_close(shared);
}

static atomic_int worker_cpus;

static void meet(void *unused, int core)
{
    (void)unused;
    cpu_set_t set;
    if (core == 0)
        while (!worker_cpus)
            sched_yield();
    else
        worker_cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : -1;
}

TEST(workers_are_pinned_and_the_caller_is_not)
{
    if (tp_machine_get()->cpu_count < 2)
        skip();
    for (int round = 0; round < 2; round++) {
        worker_cpus = 0;
        tp_pool_run(2, meet, NULL);
        assert_int_equal(worker_cpus, 1);
        usleep(5000); /* So that the second round has to wake the worker. */
    }
    cpu_set_t set;
    assert_int_equal(sched_getaffinity(0, sizeof set, &set), 0);
    assert_true(CPU_COUNT(&set) >= tp_machine_get()->cpu_count);
}

/* Only the sanitizer's allocator can tell of every allocation. */
typedef void (*allocation_hook)(const volatile void *, size_t);
typedef void (*release_hook)(const volatile void *);
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __sanitizer_install_malloc_and_free_hooks(allocation_hook, release_hook) __attribute__((weak));

static atomic_int allocations;

static void count_allocation(const volatile void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
    allocations++;
}

static void ignore_release(const volatile void *memory)
{
    (void)memory;
}

TEST(a_planned_run_allocates_nothing)
{
    if (!__sanitizer_install_malloc_and_free_hooks) {
        skip();
        return;
    }
    __sanitizer_install_malloc_and_free_hooks(count_allocation, ignore_release);
    for (int index = 0; tp_op_at(index); index++) {
        rig *r = rig_open(
            CASE(tp_op_at(index)->name, "staging=copy block_dim=4", SHAPE(TP_FLOAT16, 90, 90)));
        const tp_case *c = &r->plan.of;
        tp_plan *plan;
        tp_scratch_release();
        allocations = 0;
        assert_ok(tp_plan_create(c->inputs, c->input_count, c->outputs, c->output_count, &c->config,
                                 &plan, &err));
        assert_true(allocations > 0);
        allocations = 0;
        assert_ok(tp_plan_run(plan, r->workload.inputs, r->workload.outputs, &err));
        assert_int_equal(allocations, 0);
        tp_plan_destroy(plan);
        rig_close(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_infers_checks_and_runs),
        cmocka_unit_test(bad_settings_are_refused_and_change_nothing),
        cmocka_unit_test(bad_cases_name_the_value_at_fault),
        cmocka_unit_test(bad_pointers_are_refused_before_anything_is_written),
        cmocka_unit_test(one_plan_runs_on_several_threads_at_once),
        cmocka_unit_test(a_forked_child_gets_a_pool_of_its_own),
        cmocka_unit_test(workers_are_pinned_and_the_caller_is_not),
        cmocka_unit_test(a_planned_run_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
