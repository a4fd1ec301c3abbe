#include "engine/jobs/jobs.h"

#include "engine/jobs/compare/compare.h"
#include "engine/jobs/diff/table.h"
#include "engine/jobs/monitor/monitor.h"
#include "engine/jobs/parts/parts.h"
#include "engine/jobs/parts/table.h"
#include "engine/jobs/policy/table.h"
#include "engine/jobs/probe/probe.h"
#include "engine/jobs/review/review.h"
#include "engine/jobs/run/run.h"
#include "engine/jobs/signoff/saved.h"
#include "engine/jobs/signoff/signoff.h"
#include "engine/jobs/source/source_job.h"
#include "engine/jobs/summary/summary.h"
#include "engine/jobs/tune/table.h"
#include "engine/jobs/tune/tune.h"
#include "engine/jobs/verify/observing.h"
#include "engine/jobs/verify/verify.h"
#include "engine/jobs/why/why.h"

const JobType *const JOB_TYPES[] = {&PROBE_JOB, &VERIFY_JOB,  &SHRINK_JOB, &PROGRAMS_JOB, &COMPARE_JOB,
                                    &TUNE_JOB,  &RUN_JOB,     &SOURCE_JOB, &WHY_JOB,      &MONITOR_JOB,
                                    &SOAK_JOB,  &OBSERVE_JOB, &PARTS_JOB,  NULL};

const TableKind *const TABLE_KINDS[] = {&PARTS_TABLE,  &POLICY_TABLE,        &VERIFY_TABLE,       &COMPARE_TABLE,
                                        &DIFF_TABLE,   &TUNE_TABLE,          &DEVICES_TABLE,      &FINDINGS_TABLE,
                                        &RUN_TABLE,    &CODE_TABLE,          &WHY_TABLE,          &SIGNOFF_TABLE,
                                        &SOAK_TABLE,   &LAUNCH_TABLE,        &MISFIT_TABLE,       &CALL_POLICY_TABLE,
                                        &HEADER_TABLE, &CHECK_SUMMARY_TABLE, &TIME_SUMMARY_TABLE, NULL};
