/* The largest error of Tanh and Sigmoid over every input of every type. It takes minutes. */
#include <stdio.h>

#include "core/machine.h"
#include "tests/support/cases.h"
#include "tests/support/sweep.h"

int main(void)
{
    printf("| Largest error in ULP | float32 | float16 | bfloat16 |\n|---|---|---|---|\n");
    for (int op = 0; op < 2; op++)
        FOR_EACH_ISA (isa) {
            const char *name = op ? "Sigmoid" : "Tanh";
            printf("| %s, %s |", name, tp_isa_name(isa));
            for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++)
                printf(" %.2f |", sweep_max_ulp(name, dtype, isa, 1));
            printf("\n");
            fflush(stdout);
        }
    return 0;
}
