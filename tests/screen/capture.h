/* A small capture as torch_npu writes one: a table, and a trace of the same launches. */
#ifndef TESTS_SCREEN_CAPTURE_H
#define TESTS_SCREEN_CAPTURE_H

#include "tests/support/program.h"

#define CAPTURE "worker_ascend_pt"
#define CAPTURE_TABLE CAPTURE "/ASCEND_PROFILER_OUTPUT/kernel_details.csv"
#define CAPTURE_TRACE CAPTURE "/ASCEND_PROFILER_OUTPUT/trace_view.json"

static inline void write_table(void)
{
    tp_test_write(
        CAPTURE_TABLE,
        "Device_id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes,"
        "Input Data Types,Output Shapes,Output Data Types\n"
        "0,2,add,Add,AI_VECTOR_CORE,1100,10,1000,FLOAT,1000,FLOAT\n"
        "0,2,mul,Mul,AI_VECTOR_CORE,1200,200,50000,FLOAT,50000,FLOAT\n"
        "0,2,add,Add,AI_VECTOR_CORE,1500,30,1000,FLOAT,1000,FLOAT\n"
        "0,2,add,Add,AI_VECTOR_CORE,1600,160,90000,FLOAT,90000,FLOAT\n"
        "0,N/A,hcom_allReduce__1_0,hcom_allReduce_,COMMUNICATION,1300,600,N/A,N/A,N/A,N/A\n");
}

#define EVENT(name, where, start, length)                                                          \
    "{\"ph\":\"X\",\"name\":\"" name "\"," where ",\"ts\":" #start ",\"dur\":" #length "},"
#define ON_HOST "\"pid\":1,\"tid\":1"
#define ON_DEVICE "\"pid\":2,\"tid\":2,\"args\":{\"Task Type\":\"AI_VECTOR_CORE\"}"
#define NAME(kind, pid, tid, name)                                                                 \
    "{\"ph\":\"M\",\"name\":\"" kind "_name\",\"pid\":" #pid ",\"tid\":" #tid                      \
    ",\"args\":{\"name\":\"" name "\"}}"

static inline void write_trace(void)
{
    /* clang-format off */
    tp_test_write(CAPTURE_TRACE, "["
        NAME("process", 1, 0, "Python") "," NAME("thread", 1, 1, "主线程") ","
        NAME("process", 2, 0, "Ascend Hardware") ","
        EVENT("train", ON_HOST, 1000, 1000) EVENT("load", ON_HOST, 1010, 40)
        EVENT("前向", ON_HOST, 1060, 700) EVENT("launch", ON_HOST, 1070, 20)
        EVENT("add", ON_DEVICE, 1100, 10) EVENT("mul", ON_DEVICE, 1200, 200)
        EVENT("add", ON_DEVICE, 1500, 30) EVENT("add", ON_DEVICE, 1600, 160)
        NAME("thread", 2, 2, "Stream 2") "]");
    /* clang-format on */
}

#endif
