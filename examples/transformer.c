/* A small transformer block on libtileprof's operators, serving two requests on two threads.
 * Usage: transformer [STEPS]
 * Profile it with: tileprof profile --application=./transformer */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <tileprof/tileprof.h>

enum { TOKENS = 128, WIDTH = 256, HIDDEN = 1024, REQUESTS = 2 };

static struct {
    float gamma[WIDTH], beta[WIDTH];
    float query[WIDTH * WIDTH], key[WIDTH * WIDTH], value[WIDTH * WIDTH], mix[WIDTH * WIDTH];
    float up[WIDTH * HIDDEN], down[HIDDEN * WIDTH];
    float mask[TOKENS * TOKENS];
    float pool[WIDTH * WIDTH];
} weights;

typedef struct {
    long steps;
    tp_status status; /* The first failure, after which nothing more is called. */
    tp_error err;
    float x[TOKENS * WIDTH], normal[TOKENS * WIDTH], change[TOKENS * WIDTH];
    float q[TOKENS * WIDTH], k[TOKENS * WIDTH], v[TOKENS * WIDTH];
    float scores[TOKENS * TOKENS], attention[TOKENS * TOKENS];
    float hidden[TOKENS * HIDDEN];
    float summary[WIDTH];
} request;

static tp_tensor matrix(float *data, int64_t rows, int64_t columns)
{
    return TP_TENSOR(data, TP_FLOAT32, rows, columns);
}

static tp_tensor tokens(float *data)
{
    return matrix(data, TOKENS, WIDTH);
}

static tp_config configure(request *r, const char *op)
{
    tp_config config = {0};
    if (r->status == TP_OK)
        r->status = tp_config_init(&config, op, &r->err);
    config.threads = 1; /* Each request has a thread already. */
    return config;
}

static void set(request *r, tp_config *config, const char *name, const char *text)
{
    if (r->status == TP_OK)
        r->status = tp_config_set_text(config, name, text, &r->err);
}

static void call(request *r, tp_config config, const tp_tensor *inputs, int count, tp_tensor output)
{
    if (r->status == TP_OK)
        r->status = tp_call(inputs, count, &output, 1, &config, &r->err);
}

static void unary(request *r, const char *op, tp_tensor x, tp_tensor y)
{
    call(r, configure(r, op), &x, 1, y);
}

static void binary(request *r, const char *op, tp_tensor a, tp_tensor b, tp_tensor y)
{
    call(r, configure(r, op), (tp_tensor[]){a, b}, 2, y);
}

static void normalize(request *r)
{
    tp_config config = configure(r, "LayerNorm");
    set(r, &config, "begin_norm_axis", "-1");
    set(r, &config, "begin_params_axis", "-1");
    const tp_tensor inputs[] = {tokens(r->x), TP_TENSOR(weights.gamma, TP_FLOAT32, WIDTH),
                                TP_TENSOR(weights.beta, TP_FLOAT32, WIDTH)};
    call(r, config, inputs, 3, tokens(r->normal));
}

static void attend(request *r)
{
    const tp_tensor scores = matrix(r->scores, TOKENS, TOKENS);
    const tp_tensor attention = matrix(r->attention, TOKENS, TOKENS);
    tp_range_begin("attention");
    normalize(r);

    tp_range_begin("projections");
    binary(r, "MatMul", tokens(r->normal), matrix(weights.query, WIDTH, WIDTH), tokens(r->q));
    binary(r, "MatMul", tokens(r->normal), matrix(weights.key, WIDTH, WIDTH), tokens(r->k));
    binary(r, "MatMul", tokens(r->normal), matrix(weights.value, WIDTH, WIDTH), tokens(r->v));
    tp_range_end();

    tp_config transposed = configure(r, "MatMul");
    set(r, &transposed, "transpose_x2", "true");
    call(r, transposed, (tp_tensor[]){tokens(r->q), tokens(r->k)}, 2, scores);
    binary(r, "Add", scores, matrix(weights.mask, TOKENS, TOKENS), scores);
    unary(r, "SoftmaxV2", scores, attention);
    binary(r, "MatMul", attention, tokens(r->v), tokens(r->normal));
    binary(r, "MatMul", tokens(r->normal), matrix(weights.mix, WIDTH, WIDTH), tokens(r->change));
    binary(r, "Add", tokens(r->x), tokens(r->change), tokens(r->x));
    tp_range_end();
}

static void feed_forward(request *r)
{
    const tp_tensor hidden = matrix(r->hidden, TOKENS, HIDDEN);
    tp_range_begin("feed-forward");
    normalize(r);
    binary(r, "MatMul", tokens(r->normal), matrix(weights.up, WIDTH, HIDDEN), hidden);
    unary(r, "Sigmoid", hidden, hidden);
    binary(r, "MatMul", hidden, matrix(weights.down, HIDDEN, WIDTH), tokens(r->change));
    binary(r, "Add", tokens(r->x), tokens(r->change), tokens(r->x));
    tp_range_end();
}

static void *serve(void *argument)
{
    request *r = argument;
    const tp_tensor last_token = matrix(&r->normal[(TOKENS - 1) * WIDTH], 1, WIDTH);
    const tp_tensor summary = matrix(r->summary, 1, WIDTH);
    for (long step = 0; step < r->steps && r->status == TP_OK; step++) {
        tp_range_begin("block");
        attend(r);
        feed_forward(r);
        tp_range_end();
    }
    tp_range_begin("pooler");
    binary(r, "MatMul", last_token, matrix(weights.pool, WIDTH, WIDTH), summary);
    unary(r, "Tanh", summary, summary);
    tp_range_end();
    return NULL;
}

static void fill(float *values, int count, float scale)
{
    static uint32_t state = 1;
    for (int i = 0; i < count; i++) {
        state = state * 1664525U + 1013904223U;
        values[i] = scale * ((float)(state >> 8) / (1 << 23) - 1);
    }
}

static void make_weights(void)
{
    float *const square[] = {weights.query, weights.key, weights.value, weights.mix, weights.pool};
    for (size_t i = 0; i < sizeof square / sizeof square[0]; i++)
        fill(square[i], WIDTH * WIDTH, 0.03F); /* Small enough to stand in for 1/sqrt(WIDTH). */
    fill(weights.up, WIDTH * HIDDEN, 0.06F);
    fill(weights.down, HIDDEN * WIDTH, 0.03F);
    for (int i = 0; i < WIDTH; i++)
        weights.gamma[i] = 1;
    for (int i = 0; i < TOKENS * TOKENS; i++)
        weights.mask[i] = i % TOKENS > i / TOKENS ? -1e9F : 0; /* No token sees a later one. */
}

int main(int argc, char **argv)
{
    static request requests[REQUESTS];
    char *end = "";
    const long steps = argc > 1 ? strtol(argv[1], &end, 10) : 20;
    if (argc > 2 || *end || steps < 1) {
        fprintf(stderr, "usage: transformer [STEPS], with STEPS from 1\n");
        return 2;
    }
    make_weights();
    pthread_t threads[REQUESTS];
    for (int i = 0; i < REQUESTS; i++) {
        requests[i].steps = steps;
        fill(requests[i].x, TOKENS * WIDTH, 1);
        if (pthread_create(&threads[i], NULL, serve, &requests[i]) != 0) {
            fprintf(stderr, "transformer: cannot start a thread\n");
            return 1;
        }
    }
    int failures = 0;
    for (int i = 0; i < REQUESTS; i++) {
        const request *r = &requests[i];
        pthread_join(threads[i], NULL);
        if (r->status == TP_OK)
            printf("request %d: %.6f %.6f %.6f ...\n", i, r->summary[0], r->summary[1],
                   r->summary[2]);
        else
            fprintf(stderr, "transformer: %s\n", r->err.message);
        failures += r->status != TP_OK;
    }
    return failures > 0;
}
