/* Fallible calls return false and say why in an Error. */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

#include <stdbool.h>

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       /* bad usage, or a bad file */
    ERROR_SOURCE,      /* kernel source that the user gave does not compile */
    ERROR_UNAVAILABLE, /* the machine lacks a library, a tool or a GPU, or refused a request */
    ERROR_TOO_LARGE,   /* it does not fit the device */
    ERROR_WRONG,       /* a kernel's result is wrong */
    ERROR_FAULT,       /* a kernel crashed; the device is unusable in this process */
    ERROR_HANG         /* a kernel did not finish; likewise */
} ErrorKind;

enum { ERROR_MESSAGE_BYTES = 640 };

typedef struct {
    ErrorKind kind;
    char message[ERROR_MESSAGE_BYTES];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Puts "context: " before the message. */
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_spoils_device(const Error *error) {
    return error->kind == ERROR_FAULT || error->kind == ERROR_HANG;
}

/* For `return FAIL(...)`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_IN(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define FAIL_NO_MEMORY(error) FAIL(error, ERROR_UNAVAILABLE, "out of host memory")

#endif
