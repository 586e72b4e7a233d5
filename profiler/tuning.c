#include "profiler/tuning.h"

#include <stdlib.h>

void tp_tuning_free(tp_tuning *tuning)
{
    free(tuning->trials);
    tuning->trials = NULL;
    tuning->trial_count = 0;
}
