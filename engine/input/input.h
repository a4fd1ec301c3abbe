/* The user's own data: a CSV, a .npy array or a raw .bin array. */
#ifndef ENGINE_INPUT_INPUT_H
#define ENGINE_INPUT_INPUT_H

#include "engine/input/npy.h"
#include "engine/request/request.h"

typedef struct {
    Problem problem;
    Text arrays[MOST_ARRAYS]; /* the inputs' packed items */
    Text warnings;            /* lines */
    bool is_typed;            /* the user gave --type or --out-type */
    NpyMatrix matrix;         /* whose rows are the segments */
} Input;

/* The request must name one problem. Its size comes from the data; so do its types, and its primitive
 * from which of the columns key and value there are, unless they are given. */
bool input_load(Input *input, const Request *request, Error *error);
void input_free(Input *input);

/* The device memory that the request's arrays and their output need at least, from the files' sizes alone. */
uint64_t input_least_bytes(const Request *request);
bool input_may_fit(const Request *request, const DeviceInfo *device, Error *error);

/* Loads the request's data, unless it is too large for the device. If the request has none, `input` is left alone. */
bool input_load_if_given(Input *input, const Request *request, const DeviceInfo *device, Error *error);

/* ---- Integer results that do not fit the type of the user's data ---- */

/* Gives the problem results of that type. The kernels convert only single numbers, so a tuple's items are converted
 * here, into `converted`. That then takes the place of the input's values, which are not freed. */
bool widen_input(Input *input, Type wide, Text *converted, Error *error);

/* Works out how large the exact results get. If the user gave no type, the problem gets one that holds them, and with
 * `announces` a warning names it; past 128 bits it fails. A type that was given stays, and a warning says if it wraps.
 */
bool widen_results(Input *input, bool announces, Error *error);

#endif
