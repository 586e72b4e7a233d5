#include "tests/support/cases.h"

#include "core/machine.h"
#include "core/store.h"
#include "core/text.h"
#include "profiler/measure.h"
#include "profiler/traffic.h"
#include "tests/support/test.h"

tp_case case_of(const char *op, const char *settings, const tp_tensor *inputs, int input_count)
{
    tp_case c = {.input_count = input_count};
    assert_ok(tp_config_init(&c.config, op, &err));
    c.config.store = tp_store_empty();
    memcpy(c.inputs, inputs, (size_t)input_count * sizeof *inputs);
    char copy[256], *rest;
    TP_TEXT_SET(copy, "%s", settings);
    for (char *name = strtok_r(copy, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(name, '=');
        require(equals, "'%s' has no value", name);
        *equals = '\0';
        assert_ok(tp_config_set_text(&c.config, name, equals + 1, &err));
    }
    tp_case_complete(&c);
    return c;
}

rig *rig_open(tp_case c)
{
    rig *r = malloc(sizeof *r);
    require(r, "out of memory");
    assert_ok(tp_plan_init(&r->plan, &c, &err));
    assert_ok(tp_workload_create(&r->workload, &r->plan.of, 1, &err));
    return r;
}

void rig_close(rig *r)
{
    tp_workload_free(&r->workload);
    free(r);
}

void rig_fill(rig *r, int input, const double *values, int count)
{
    const tp_tensor *tensor = &r->workload.of.inputs[input];
    for (int64_t i = 0; i < tp_tensor_elements(tensor); i++)
        tp_tensor_set(tensor, i, values[i % count]);
}

tp_check rig_check(rig *r, int64_t effort)
{
    tp_check check;
    assert_ok(tp_verify(&r->workload, &r->plan, effort, &check, &err));
    return check;
}

void rig_assert_right(rig *r)
{
    tp_check check = rig_check(r, INT64_MAX);
    require(check.outcome == TP_PASSED, "%s with %s on %s: %s", tp_case_label(&r->plan.of).text,
            tp_tiling_label(&r->plan.tiling).text, tp_isa_name(r->plan.isa), check.detail);
    assert_int_equal(check.checked, check.elements);
}

void rig_measure(rig *r, unsigned metric_groups, tp_run *run)
{
    static tp_host host;
    tp_host_describe(&host);
    const int counts[] = {tp_plan_working_cores(&r->plan), r->plan.threads};
    for (; host.roofs_count < TP_COUNT(counts); host.roofs_count++) {
        tp_roofs *roofs = &host.roofs[host.roofs_count];
        *roofs = tp_roofs_none(r->plan.isa, counts[host.roofs_count]);
        roofs->gops[TP_PEAK_FLOAT32] = 1e5 * roofs->threads;
        for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
            for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++)
                roofs->gbs[level][0][mix] = roofs->gbs[level][1][mix] = 1e3 * roofs->threads;
    }
    tp_run_init(run, &r->plan);
    assert_ok(tp_measure(&r->workload, &r->plan,
                         &(tp_measure_options){.metric_groups = metric_groups}, &host, run, &err));
}

double rig_output(const rig *r, int output, int64_t index)
{
    return tp_tensor_get(&r->workload.of.outputs[output], index);
}

tp_isa best_isa(void)
{
    tp_isa isa;
    assert_ok(tp_isa_choose(TP_ISA_BEST, &isa, &err));
    return isa;
}
