/* Small captures with made-up figures, and ways to open them. */
#ifndef TESTS_MSPROF_CAPTURES_H
#define TESTS_MSPROF_CAPTURES_H

#include <math.h>

#include "core/text.h"
#include "reports/open.h"
#include "tests/reports/samples.h"

#define OUTPUT "PROF_000001_20260101000000000_A/mindstudio_profiler_output/"
#define SHORT_HEADER "Op Name,OP Type,Task Start Time(us),Task Duration(us)\n"

#define SUMMARY_HEADER                                                                             \
    "Step Id,Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),"  \
    "Task Duration(us),Block Num,Input Shapes,Input Data Types,Input Formats,Output Shapes,"       \
    "Output Data Types,Output Formats,aicore_time(us),aic_mac_ratio,aic_scalar_ratio,"             \
    "aic_mte1_ratio,aic_mte2_ratio,aic_fixpipe_ratio,aiv_time(us),aiv_vec_ratio,aiv_scalar_ratio," \
    "aiv_mte2_ratio,aiv_mte3_ratio\n"
#define ADD_TENSORS                                                                                \
    "\"\"\"8,1000;8,1000\"\"\",FLOAT16;DT_FLOAT16,ND;FORMAT_ND,\"\"\"8,1000\"\"\",FLOAT16,NCL"

/* Add runs twice on device 0 and once on device 1; the all-reduce half overlaps the MatMul. */
static const char summary[] = SUMMARY_HEADER
    "1,0,4294967295,7,2,add_a,Add,AI_VECTOR_CORE,1778059616768656.843\t,10.0,40," ADD_TENSORS
    ",0.0,0.0,0.0,0.0,0.0,0.0,9.0,0.1,0.05,0.9,0.3\n"
    "1,0,-1,8,2,mm,MatMulV3,AI_CORE,\"1778059616768756.843\t\",100,20,"
    "\"\"\"64,32;128,32\"\"\",DT_BF16;DT_BF16,ND;ND,\"\"\"64,128\"\"\",DT_BF16,ND,"
    "98,0.9,0.2,0.6,0.7,0.1,0.0,0.0,0.0,0.0,0.0\n"
    "1,0,4294967295,N/A,N/A,hcom_allReduce__1_0,hcom_allReduce_,HCCL,1778059616768806.843\t,150,0,"
    "N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A\n"
    "2,0,4294967295,9,2,add_b,Add,AI_VECTOR_CORE,1778059616769656.843\t,30.000,40," ADD_TENSORS
    ",0.0,0.0,0.0,0.0,0.0,0.0,27.0,0.1,0.05,0.5,0.3\n"
    "2,1,4294967295,9,5,add_b,Add,AI_VECTOR_CORE,1778059616769656.944\t,20,40," ADD_TENSORS
    ",0.0,0.0,0.0,0.0,0.0,0.0,18.0,0.1,0.05,0.9,0.3\n";

#define assert_near(value, expected)                                                               \
    require(fabs((value) - (expected)) <= 1e-6 * fabs((double)(expected)), "%s is %.9g", #value,   \
            (double)(value))

/* The last one opened, and all that was warned of then. */
static tp_opened opened;
static char warnings[4096];

static inline void note_warning(__attribute__((unused)) void *context, const char *text)
{
    tp_text_append(warnings, sizeof warnings, "%s\n", text);
}

static inline tp_status open_part(const char *path, const char *device, const char *step,
                                  const char *time_range)
{
    tp_open_options options = {.warn = note_warning};
    tp_profile_free(&opened.profile);
    warnings[0] = '\0';
    TP_TRY(tp_selection_parse(device, step, time_range, &options.selection, &err));
    return tp_open(path, &options, true, &opened, &err);
}

static inline tp_status try_open(const char *path)
{
    return open_part(path, NULL, NULL, NULL);
}

static inline const tp_profile *open_path(const char *path)
{
    assert_ok(try_open(path));
    return &opened.profile;
}

static inline tp_status try_table(const char *text)
{
    tp_test_write("table.csv", text);
    return try_open("table.csv");
}

static inline const tp_profile *open_table(const char *text)
{
    assert_ok(try_table(text));
    return &opened.profile;
}

static inline const tp_run *run_of(const char *op)
{
    for (int64_t i = 0; i < opened.profile.run_count; i++)
        if (strcmp(opened.profile.runs[i].op, op) == 0)
            return &opened.profile.runs[i];
    require(false, "there is no run of %s", op);
}

static inline const char *opened_as(const tp_format *format)
{
    return styled_report(&opened.profile, format, (tp_style){0});
}

/* A mixed kernel of two blocks, as `msprof op` leaves it. */
static inline void write_kernel(const char *folder, const char *stamp, double duration_us)
{
    tp_label path, text;
    TP_TEXT_SET(path.text, "%s/OpBasicInfo%s.csv", folder, stamp);
    TP_TEXT_SET(text.text,
                "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,"
                "Current Freq,Rated Freq,\nmm_mix_aic,mix,%f,2,4,3,NA,1800,1800,\n",
                duration_us);
    tp_test_write(path.text, text.text);
    TP_TEXT_SET(path.text, "%s/PipeUtilization%s.csv", folder, stamp);
    tp_test_write(path.text,
                  "block_id,sub_block_id,aic_time(us),aic_cube_ratio,aic_scalar_ratio,"
                  "aic_mte2_ratio,aic_fixpipe_ratio,aiv_time(us),aiv_vec_ratio,aiv_mte2_ratio,\n"
                  "0,cube0,96.000000,0.200000,0.100000,0.900000,0.010000,NA,NA,NA,\n"
                  "0,vector0,NA,NA,NA,NA,NA,4.000000,0.010000,0.000007,\n"
                  "0,vector1,NA,NA,NA,NA,NA,6.000000,0.030000,0.000007,\n"
                  "1,cube0,64.000000,0.200000,0.100000,0.700000,0.010000,NA,NA,NA,\n");
    TP_TEXT_SET(path.text, "%s/Memory%s.csv", folder, stamp);
    tp_test_write(path.text, "block_id,sub_block_id,aic_time(us),aic_mte2_ratio,"
                             "read_main_memory_datas(KB),write_main_memory_datas(KB),\n"
                             "0,cube0,1.0,0.1,600.000000,50.000000,\n"
                             "0,vector0,NA,NA,100.000000,0.000000,\n"
                             "1,cube0,1.0,0.1,300.000000,50.000000,\n");
}

#endif
