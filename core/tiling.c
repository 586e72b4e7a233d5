#include "tileprof/tiling.h"

#include <inttypes.h>

#include "core/text.h"

static const char *const staging_names[] = {
    [TP_STAGING_DIRECT] = "direct", [TP_STAGING_COPY] = "copy"};

static const struct {
    const char *name;
    int64_t lowest, highest;
    const char *const *words; /* Names for 0 to `highest`, where values are not numbers. */
} params[TP_PARAM_COUNT] = {
    [TP_TILE_LENGTH] = {.name = "tile_length", .lowest = 1, .highest = INT64_C(1) << 40},
    [TP_TILE_M] = {.name = "tile_m", .lowest = 1, .highest = 1 << 20},
    [TP_TILE_N] = {.name = "tile_n", .lowest = 1, .highest = 1 << 20},
    /* A step's terms are summed in one chain, and a longer one loses accuracy. */
    [TP_TILE_K] = {.name = "tile_k", .lowest = 1, .highest = 2048},
    [TP_BLOCK_DIM] = {.name = "block_dim", .lowest = 1, .highest = TP_MAX_BLOCK_DIM},
    [TP_BUFFER_NUM] = {.name = "buffer_num", .lowest = 1, .highest = TP_MAX_BUFFER_NUM},
    [TP_STAGING] = {.name = "staging", .highest = TP_STAGING_COPY, .words = staging_names},
};

tp_tiling tp_tiling_auto(void)
{
    tp_tiling tiling;
    for (int p = 0; p < TP_PARAM_COUNT; p++)
        tiling.value[p] = TP_AUTO;
    return tiling;
}

const char *tp_param_name(tp_param param)
{
    return params[param].name;
}

tp_status tp_param_find(const char *name, tp_param *param, tp_error *err)
{
    const char *names[TP_PARAM_COUNT];
    for (int p = 0; p < TP_PARAM_COUNT; p++)
        names[p] = params[p].name;
    int index = tp_name_index(name, names, TP_PARAM_COUNT);
    if (index < 0) {
        tp_error_unknown(err, "parameter", name, names, TP_PARAM_COUNT);
        return TP_ERR_INPUT;
    }
    *param = (tp_param)index;
    return TP_OK;
}

tp_status tp_param_check(tp_param param, int64_t value, tp_error *err)
{
    if (value >= params[param].lowest && value <= params[param].highest)
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT, "%s=%" PRId64 " is out of range: use %" PRId64 " to %" PRId64,
                   params[param].name, value, params[param].lowest, params[param].highest);
}

tp_status tp_param_parse(tp_param param, const char *text, int64_t *value, tp_error *err)
{
    const char *const *words = params[param].words;
    int64_t parsed;
    if (words) {
        int count = (int)params[param].highest + 1;
        parsed = tp_name_index(text, words, count);
        if (parsed < 0) {
            tp_error_unknown(err, params[param].name, text, words, count);
            return TP_ERR_INPUT;
        }
    } else if (!tp_text_to_int(text, &parsed)) {
        return tp_fail(err, TP_ERR_INPUT,
                       "%s='%.80s' is not a whole number: use %" PRId64 " to %" PRId64,
                       params[param].name, text, params[param].lowest, params[param].highest);
    }
    TP_TRY(tp_param_check(param, parsed, err));
    *value = parsed;
    return TP_OK;
}

tp_label tp_param_label(tp_param param, int64_t value)
{
    tp_label label;
    if (params[param].words && tp_param_check(param, value, NULL) == TP_OK)
        TP_TEXT_SET(label.text, "%s", params[param].words[value]);
    else
        TP_TEXT_SET(label.text, "%" PRId64, value);
    return label;
}

tp_label tp_tiling_label(const tp_tiling *tiling)
{
    tp_label label = {""};
    for (int p = 0; p < TP_PARAM_COUNT; p++)
        if (tiling->value[p] != TP_AUTO)
            tp_text_append(label.text, sizeof label.text, "%s%s=%s", label.text[0] ? "," : "",
                           params[p].name, tp_param_label((tp_param)p, tiling->value[p]).text);
    return label;
}
