/* Files that hold one tensor's values: NumPy's .npy, and raw .bin. */
#ifndef KERNELS_FORMS_DATA_H
#define KERNELS_FORMS_DATA_H

#include "kernels/forms/cases.h"

typedef struct {
    const char *path;
    bool is_raw;     /* Then only the size is known, and `holds` is empty. */
    tp_tensor holds; /* Without data. */
    bool big_endian, column_major;
    int64_t data_offset, data_bytes;
} tp_data_file;

/* Reads the header alone, and checks the file's size against it. */
tp_status tp_data_inspect(const char *path, tp_data_file *file, tp_error *err);

/* Whether the file can fill the tensor: the same shape, and the same type or two float types. */
tp_status tp_data_check(const tp_data_file *file, const tp_tensor *tensor, tp_error *err);

/* Inspects, checks and reads into tensor->data. A conversion gets a note. */
tp_status tp_data_read(const char *path, const tp_tensor *tensor, tp_notifier note, tp_error *err);

/* Whether the name ends so, in any letter case. */
bool tp_path_ends_with(const char *path, const char *ending);

#endif
