/* What the files of this folder give to the engine's row. */
#ifndef ENGINE_ENGINES_OWN_PARTS_H
#define ENGINE_ENGINES_OWN_PARTS_H

#include "engine/engines/inspector.h"
#include "engine/engines/tuner.h"
#include "engine/request/subject.h"

extern const Inspector OWN_INSPECTOR;
extern const Space OWN_SPACE;
extern const Tuner OWN_TUNER;

bool own_compile(const Subject *subject, const char *kernels, const List *answers, Compiled *compiled, Error *error);
bool own_changes(const Subject *sides, const Axes *axes, Table *table, Error *error);
bool own_write_call(const Repro *repro, const Sources *sources, Values *values, Error *error);

#endif
