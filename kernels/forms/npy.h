/* NumPy's .npy format: a magic string, a version, a Python dictionary, and then the data. */
#ifndef KERNELS_FORMS_NPY_H
#define KERNELS_FORMS_NPY_H

#include <stdio.h>

#include "kernels/forms/data.h"

/* Reads the start of a file, and says whether it is that of a .npy file. */
bool tp_npy_take_magic(FILE *in);

/* Goes on from there. file->data_bytes comes in as the size of the whole file. */
tp_status tp_npy_read_header(FILE *in, tp_data_file *file, tp_error *err);

/* Replaces the file atomically. NumPy has no bfloat16, so that is widened to float32, exactly. */
tp_status tp_npy_save(const char *path, const tp_tensor *tensor, tp_error *err);

#endif
