/* A failure as a program that needs no scanscope. All but the call itself is the same for every engine: the program
 * makes data like the case's, works out the result, and makes the call in the case's surroundings. */
#ifndef ENGINE_REPRO_REPRO_H
#define ENGINE_REPRO_REPRO_H

#include "engine/compile/template.h"
#include "engine/verify/case.h"
#include "engine/verify/outcome.h"

/* What a program is written from. It has no pointers. */
struct Repro {
    Case item;
    uint32_t round;  /* the one that failed, counted from 0 */
    bool is_steady;  /* it failed whenever it was repeated */
    Outcome outcome; /* which the program must show too */
    DeviceInfo device;
    Path source; /* the engine's */
    double timeout_seconds;
};

typedef struct {
    ShortText name; /* of the program; its source adds .cu. Programs that differ have different names */
    Text text;
    Text build;        /* for a shell, in the program's folder */
    Showing showing;   /* of the case's failure */
    ShortText kernels; /* a folder beside it that must hold our kernels' sources; empty if it needs none */
} Program;

/* It fails, with the reason, for a case that no program can stand for. The program is to be freed in any case. */
bool repro_write(const Repro *repro, const Sources *sources, Program *program, Error *error);

/* Writes the source, and the kernels if it needs them. It fails where that would undo the user's edits. */
bool program_save(const Program *program, const Sources *sources, const char *folder, Error *error);

/* Saves it there and builds it, with the very command that its text gives. */
bool program_build(const Program *program, const Sources *sources, const char *folder, Error *error);

/* Runs what was built, and gives the first line that it printed. Returns whether it exited with 1. */
bool program_run(const Program *program, const char *folder, char *said, size_t size);

/* Whether that line tells of a failure like the case's. */
bool program_fails_alike(const Program *program, const char *said);
void program_free(Program *program);

/* formulas.c: an array's name and type in a program, and C++ for item i of an input and for the initial value. */
ShortText array_identifier(const Problem *problem, ArrayId id);
const char *array_cpp_type(const Problem *problem, ArrayId id);
void formula_of_input(const Round *round, ArrayId id, Text *out);

/* How many segments start at item i, or with i = n, at the end. The first is there already. */
void formula_of_segments(const DataSpec *data, Text *out);
bool formula_of_init(const Problem *problem, Text *out, Error *error);

#endif
