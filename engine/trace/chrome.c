
#include "engine/table/formats.h"
#include "engine/trace/trace.h"

#include <stdlib.h>

static void put_label(ChromeTrace *chrome, const char *kind, uint32_t row, const char *label) {
    json_t *const string = json_text(label);
    char *const quoted = json_dumps(string, JSON_ENCODE_ANY);
    chrome->json.failed |= quoted == NULL;
    text_put(&chrome->json, chrome->json.length > 0 ? ",\n" : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    text_printf(&chrome->json, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}}", kind,
                chrome->processes, row + 1, quoted != NULL ? quoted : "");
    free(quoted);
    json_decref(string);
}

static void put_step_time(void *context, const StepTime *step_time) {
    ChromeTrace *const chrome = context;
    text_printf(&chrome->json,
                ",\n{\"ph\":\"X\",\"name\":\"%s\",\"cat\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,"
                "\"args\":{\"tile\":%u}}",
                step_time->step->name, step_time->step->doing == DOING_WORK ? "work" : "wait", chrome->processes,
                step_time->row + 1, step_time->begin_ns / 1000.0, (step_time->end_ns - step_time->begin_ns) / 1000.0,
                step_time->tile);
}

void chrome_add(ChromeTrace *chrome, const char *contestant, const Trace *trace) {
    for (size_t i = 0; i < trace->sms.count; ++i) {
        const SmTrace *const whole = LIST_AT(&trace->sms, const SmTrace, i);
        Timeline timeline;
        char label[128];
        timeline_cut(&timeline, whole);
        const SmTrace kept = timeline_trace(&timeline);
        ++chrome->processes;
        FORMAT(label, "%s, SM %u", contestant, kept.sm);
        put_label(chrome, "process_name", 0, label);
        for (uint32_t row = 0; row < steps_row_count(&kept); ++row) {
            put_label(chrome, "thread_name", row, steps_row_name(&kept, row).text);
        }
        steps_walk(&kept, put_step_time, chrome);
        if (kept.count < whole->count) {
            text_printf(
                &chrome->json,
                ",\n{\"ph\":\"i\",\"s\":\"p\",\"name\":\"%zu tiles are left out\",\"pid\":%u,\"tid\":1,\"ts\":%.3f}",
                whole->count - kept.count, chrome->processes,
                whole->tiles[TIMELINE_FIRST_TILES].at[SS_MARK_BEGUN] / 1000.0);
        }
    }
}

void chrome_finish(ChromeTrace *chrome) {
    text_put(&chrome->json, "\n]}\n");
}
