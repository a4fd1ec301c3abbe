/* The report of one sign-off, or of several together. */
#ifndef ENGINE_JOBS_SIGNOFF_REPORT_H
#define ENGINE_JOBS_SIGNOFF_REPORT_H

#include "engine/jobs/signoff/saved.h"
#include "engine/report/writer.h"

/* In a format that is not Markdown or HTML, it is only the table of cards. */
bool signoff_report(const SignoffTables *record, Format format, Text *out, Error *error);

/* Every file is written, even an empty table, so that none is left over from an earlier sign-off. */
bool signoff_write_folder(const SignoffTables *record, const char *folder, Error *error);

#endif
