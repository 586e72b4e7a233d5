/* Softmax through libtileprof: one call, then one plan run many times.
 * Usage: softmax [STORE], where STORE is a file that `tileprof tune` wrote. */
#include <stdio.h>

#include <tileprof/tileprof.h>

enum { ROWS = 64, WIDTH = 1024, STEPS = 100 };

static float scores[ROWS][WIDTH], weights[ROWS][WIDTH];

static tp_status call_once(const tp_config *config, tp_error *err)
{
    float x[3] = {1000, 1001, 1002}, y[3];
    tp_tensor input = TP_TENSOR(x, TP_FLOAT32, 3), output = TP_TENSOR(y, TP_FLOAT32, 3);
    TP_TRY(tp_call(&input, 1, &output, 1, config, err));
    printf("softmax(1000, 1001, 1002) = %.4f %.4f %.4f\n", y[0], y[1], y[2]);
    return TP_OK;
}

static tp_status run_often(const tp_config *config, tp_error *err)
{
    tp_tensor input = TP_TENSOR(NULL, TP_FLOAT32, ROWS, WIDTH), output = {0};
    TP_TRY(tp_infer(&input, 1, &output, 1, config, err));
    tp_plan *plan;
    TP_TRY(tp_plan_create(&input, 1, &output, 1, config, &plan, err));

    const void *inputs[] = {scores};
    void *outputs[] = {weights};
    tp_status status = TP_OK;
    for (int step = 1; step <= STEPS && status == TP_OK; step++) {
        scores[0][0] = (float)step / 10;
        status = tp_plan_run(plan, inputs, outputs, err);
    }
    if (status == TP_OK) {
        tp_tiling tiling = tp_plan_tiling(plan);
        printf("%d runs with %s; first weight %.4f\n", STEPS, tp_tiling_label(&tiling).text,
               weights[0][0]);
    }
    tp_plan_destroy(plan);
    return status;
}

static tp_status run(const tp_store *store, tp_error *err)
{
    tp_config config;
    TP_TRY(tp_config_init(&config, "SoftmaxV2", err));
    config.store = store;
    TP_TRY(call_once(&config, err));
    return run_often(&config, err);
}

int main(int argc, char **argv)
{
    tp_error err;
    tp_store *store = NULL;
    tp_status status = argc > 1 ? tp_store_open(argv[1], &store, &err) : TP_OK;
    if (status == TP_OK)
        status = run(store, &err);
    tp_store_close(store);
    if (status != TP_OK)
        fprintf(stderr, "softmax: %s\n", err.message);
    return status != TP_OK;
}
