/* How every call reports failure: a status, and a message with the value at fault and a remedy. */
#ifndef TILEPROF_STATUS_H
#define TILEPROF_STATUS_H

#ifdef __cplusplus
#define TP_BEGIN_API                                                                               \
    extern "C" {                                                                                   \
    _Pragma("GCC visibility push(default)")
#define TP_END_API                                                                                 \
    _Pragma("GCC visibility pop")                                                                  \
    }
#else
#define TP_BEGIN_API _Pragma("GCC visibility push(default)")
#define TP_END_API _Pragma("GCC visibility pop")
#endif

TP_BEGIN_API

typedef enum {
    TP_OK,
    TP_ERR_INPUT,  /* A value that is wrong or unsupported. */
    TP_ERR_LIMIT,  /* Past a documented limit. */
    TP_ERR_MEMORY, /* An allocation failed. */
    TP_ERR_IO,     /* A file could not be read or written. */
    TP_ERR_KERNEL, /* A kernel broke a rule of the runtime. */
} tp_status;

/* Written only on failure. Every function accepts NULL in its place. */
typedef struct {
    char message[512];
} tp_error;

void tp_error_set(tp_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts "<context>: " before the message. */
void tp_error_prefix(tp_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A macro, so that compilers and analysers see which status comes back. */
#define tp_fail(err, status, ...) (tp_error_set(err, __VA_ARGS__), (status))

#define TP_TRY(call)                                                                               \
    do {                                                                                           \
        tp_status tried_ = (call);                                                                 \
        if (tried_ != TP_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

TP_END_API

#endif
