/* The report of one sign-off, or of several together. */
#ifndef ENGINE_REPORT_SIGNOFF_REPORT_H
#define ENGINE_REPORT_SIGNOFF_REPORT_H

#include "engine/report/signoff_tables.h"
#include "engine/report/writer.h"
#include "util/files.h"

/* In a format that is not Markdown or HTML, it is only the table of cards. */
bool signoff_report(const SignoffTables *record, Format format, Text *out, Error *error);

/* Every file is written, even an empty table, so that none is left over from an earlier sign-off. */
bool signoff_write_folder(const SignoffTables *record, const char *folder, Error *error);

#endif
