/* Runs a survey's program, and reads what kernels/cub_calls/stand_in.h prints. */
#include "engine/engines/cub/survey.h"
#include "util/tool.h"

#include <stdlib.h>

#define POLICY_LEAD "with tuning: "

typedef struct {
    Fact call; /* the one that is being read */
    bool is_open;
    Text steps, policies; /* the second is of all sizes on that SM */
    Text *facts;
} Reading;

static void add_step(Reading *reading, const char *step) {
    const char *const name = strchrnul(step, '[');
    text_printf(&reading->steps, "%s%.*s", reading->steps.length > 0 ? "; " : "", (int32_t)(name - step), step);
    if (*name != '\0') {
        text_printf(&reading->steps, "[%s]", code_plain_name(name + 1).text);
    }
}

/* A call prints its policy once for each size. One that goes through another algorithm prints that one's too. */
static void add_policy(Reading *reading, const char *policy) {
    if (strstr(text_string(&reading->policies), policy) == NULL) {
        text_printf(&reading->policies, "%s%s", reading->policies.length > 0 ? " " : "", policy);
    }
}

/* `next` is NULL at the end. */
static void end_call(Reading *reading, const Fact *next) {
    const Fact *const call = &reading->call;
    if (reading->is_open) {
        facts_add(reading->facts, *call, text_string(&reading->steps));
        text_free(&reading->steps);
    }
    if (reading->policies.length > 0 && (next == NULL || next->specimen != call->specimen || next->sm != call->sm)) {
        facts_add(reading->facts, (Fact){FACT_POLICY, call->specimen, call->sm}, reading->policies.bytes);
        text_free(&reading->policies);
    }
    reading->is_open = next != NULL;
}

bool launches_read(const NvccBuild *build, Text *facts, Error *error) {
    Reading reading = {.facts = facts};
    Text output = {0};
    const Path program = path_join(build->folder, "output");
    const bool ok = tool_run_within(NVCC_SECONDS, (const char *[]){program.text, NULL}, &output, error);
    for (char *cursor = output.bytes, *line = NULL; ok && (line = text_take_line(&cursor)) != NULL;) {
        const char *const policy = strstr(line, POLICY_LEAD);
        if (*line == '@') {
            Fact next = {FACT_LAUNCHES};
            next.specimen = (uint32_t)strtoul(line + 1, &line, 10);
            next.sm = (uint32_t)strtoul(line, &line, 10);
            next.n = strtoull(line, NULL, 10);
            end_call(&reading, &next);
            reading.call = next;
        } else if (*line == '>') {
            add_step(&reading, line + strspn(line, "> "));
        } else if (policy != NULL) {
            add_policy(&reading, policy + strlen(POLICY_LEAD));
        }
    }
    end_call(&reading, NULL);
    text_free(&output);
    return ok || FAIL_IN(error, "the host code of CCCL %s does not run", build->unit->cccl->revision.text);
}
