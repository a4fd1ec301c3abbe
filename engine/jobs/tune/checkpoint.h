/* Studies in progress, kept in the cache so that an interrupted search can go on. One is found again only for the same
 * question on the same setup, and a damaged one is not found. */
#ifndef ENGINE_JOBS_TUNE_CHECKPOINT_H
#define ENGINE_JOBS_TUNE_CHECKPOINT_H

#include "tuning/search/study.h"

/* `setup` names all else that the times depend on: the device, the driver and the kernels. */
void checkpoint_save(const char *setup, const Study *study);

/* Replaces the study if one with its spec was saved. */
bool checkpoint_load(const char *setup, Study *study);
void checkpoint_remove(const char *setup, const StudySpec *spec);

#endif
