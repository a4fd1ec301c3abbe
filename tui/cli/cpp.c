/* Writes C++ for CUB, once it has compiled. */
#include "tui/cli/commands.h"

Subject cpp_subject(const Options *options) {
    return (Subject){engine_of_flag("--cccl"), options->request.subject.source};
}

bool cpp_write(const Options *options, const Selectors *selectors, Error *error) {
    const Subject subject = cpp_subject(options);
    SourceJob job = {0};
    Absence absence = ABSENCE_NONE;
    bool ok = subject_engine(&subject)->source->check_tunable(subject_source(&subject), &absence, error);
    if (!ok && absence != ABSENCE_NONE) {
        console_say("warning: this C++ has not been compiled: %s%s", absence == ABSENCE_TOO_OLD ? "the toolkit's " : "",
                    error->message);
        ok = true;
    } else if (ok && selectors->uses.length > 0) {
        source_job_prove(&job, &subject, options->request.kernels, selectors);
        ok = wait_for_sources(&job, 1, "compiling the C++, for about 25 s and up to 3 s a policy", error);
    }
    text_put(&job.output, text_string(&selectors->text));
    job.output.failed |= selectors->text.failed;
    ok = ok && console_write(options, &job.output, error);
    source_job_free(&job);
    return ok;
}
