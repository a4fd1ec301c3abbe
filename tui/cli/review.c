/* The review command: it writes what the parts found, and judges that. */
#include "engine/jobs/summary/summary.h"
#include "engine/saved/saved.h"
#include "tui/cli/reviewing.h"
#include "util/memory.h"

#include <dirent.h>
#include <unistd.h>

static bool check_folder(const Options *options, Error *error) {
    return options->folder == NULL ||
           (folder_check_kind(options->folder, FOLDER_REVIEW, error) &&
            request_prepare_folder(&options->request, options->folder, REVIEW_FILES, COUNT_OF(REVIEW_FILES), error)) ||
           FAIL_IN(error, "--output");
}

/* An earlier review's diffs go, since this one's table does not name them. */
static bool write_diffs(const char *folder, const List *diffs, Error *error) {
    const Path own = path_join(folder, SASS_FOLDER);
    DIR *const files = opendir(own.text);
    for (const struct dirent *file = NULL; files != NULL && (file = readdir(files)) != NULL;) {
        if (sass_is_name(path_join(SASS_FOLDER, file->d_name).text)) {
            (void)unlink(path_join(own.text, file->d_name).text);
        }
    }
    if (files != NULL) {
        (void)closedir(files);
    }
    bool ok = diffs->count == 0 || folder_create(own.text, error);
    for (size_t i = 0; ok && i < diffs->count; ++i) {
        const SassDiff *const diff = LIST_AT(diffs, const SassDiff, i);
        ok = file_write(path_join(folder, diff->name).text, diff->text.bytes, diff->text.length, error);
    }
    return ok;
}

/* Every file is written, even an empty table, so that none is left over from an earlier review. */
static bool write_review(const Options *options, const Review *review, Error *error) {
    Text text = {0};
    Text page = {0};
    Text verdicts = {0};
    bool ok = true;
    review_write(review, &MARKDOWN_PRINTER, &text);
    review_write(review, &HTML_PRINTER, &page);
    for (ReviewPart part = 0; ok && options->folder != NULL && part < REVIEW_PARTS; ++part) {
        ok = table_save(&review->tables[part], FORMAT_CSV, path_join(options->folder, REVIEW_FILES[part]).text, error);
    }
    ok =
        ok && (!(text.failed || page.failed) || FAIL_NO_MEMORY(error)) &&
        (options->folder == NULL ||
         (write_diffs(options->folder, &review->diffs, error) &&
          summary_table_save(&review->tables[REVIEW_CHECKS], NULL, options->folder, error) &&
          file_write(path_join(options->folder, REVIEW_FILES[REVIEW_PARTS]).text, text.bytes, text.length, error) &&
          file_write(path_join(options->folder, REVIEW_FILES[REVIEW_PARTS + 1]).text, page.bytes, page.length, error)));
    if (options->folder == NULL || !ok) {
        ok = console_write(options, &text, ok ? error : &(Error){0}) && ok;
    } else {
        review_list_verdicts(review, &verdicts);
        if (review->headers.count > 0) {
            review_list_coverage(review, &verdicts);
        }
        for (char *cursor = verdicts.bytes, *line = NULL; (line = text_take_line(&cursor)) != NULL;) {
            console_say("%s", line);
        }
        console_say("wrote review.md, report.html and their tables to %s", options->folder);
    }
    text_free(&text);
    text_free(&page);
    text_free(&verdicts);
    return ok;
}

/* The kernels that were compared are a sample, so only the headers can show that nothing else changed. Unless
 * --primitive narrows the question, that includes the headers of algorithms which scanscope does not call. */
static ExitStatus vouch_for_no_change(const Review *review) {
    const bool narrowed = request_named_families(&review->request) != 0 && review->request.also == NULL;
    if (narrowed ? review->including != 0 : review->headers.count > 0) {
        console_say("--fail-on-change cannot vouch for what was not compared, since headers differ beyond comments");
        return EXIT_MACHINE_LACKS;
    }
    return EXIT_FINE;
}

static ExitStatus vouch_for_speed(const Review *review) {
    if (!review_found_change(review) && review->touched == 0) {
        return EXIT_FINE;
    }
    if (summary_tally(&review->tables[REVIEW_SPEED]).done == 0) {
        console_say("--fail-on-slow has nothing to judge, since nothing was timed");
        return EXIT_MACHINE_LACKS;
    }
    if ((review->touched & PRIMITIVE_FAMILIES) != review->answered) {
        console_say("--fail-on-slow cannot vouch for primitives whose selectors do not answer");
        return EXIT_MACHINE_LACKS;
    }
    if (review_changes_others(review)) {
        console_say("--fail-on-slow cannot vouch for kernels that changed and are never timed; --primitive names those "
                    "to judge");
        return EXIT_MACHINE_LACKS;
    }
    if (review->changes_run < review->changes) {
        console_say("--fail-on-slow cannot vouch for the changes of policy that were not timed: %zu of %zu",
                    review->changes - review->changes_run, review->changes);
        return EXIT_MACHINE_LACKS;
    }
    return gate_comparison(&review->tables[REVIEW_SPEED]);
}

static ExitStatus judge(const Options *options, const Review *review) {
    const Tally times = summary_tally(&review->tables[REVIEW_SPEED]);
    if (review_failures(review, REVIEW_PARTS).new > 0 || (options->fail_on_change && review_found_change(review)) ||
        (options->fail_on_slow && times.slow > 0)) {
        return EXIT_CHECK_FAILED;
    }
    for (ReviewSurvey which = SURVEY_SAMPLE; which < SURVEY_COUNT; ++which) {
        if (survey_is_broken(&review->surveys[which])) {
            console_say("%s does not compile, so it was not compared",
                        which == SURVEY_FILE ? "--also: the file" : "a tree");
            return EXIT_BAD_INPUT;
        }
    }
    const ExitStatus speed = options->fail_on_slow ? vouch_for_speed(review) : EXIT_FINE;
    return speed == EXIT_FINE && options->fail_on_change ? vouch_for_no_change(review) : speed;
}

ExitStatus command_review(const Options *options) {
    Reviewing *const reviewing = NEW(Reviewing);
    Error error = {0};
    Error unwritten;
    bool is_sure = true;
    const bool ok = (!options_need_sources(options) || !options->request.device.emulated ||
                     FAIL(&error, ERROR_INPUT, "CUB's kernels need a GPU; leave out --device emu")) &&
                    check_folder(options, &error) &&
                    reviewing_run(reviewing, options, &options->request, DEPTH_ALL, NULL, &error) &&
                    (!options->bisect || bisect(reviewing, options, &is_sure, &error));
    ExitStatus status = EXIT_FINE;
    if (reviewing->is_open && !write_review(options, &reviewing->review, &unwritten)) {
        status = console_fail(&unwritten);
    } else {
        status = ok ? judge(options, &reviewing->review) : console_fail(&error);
    }
    reviewing_free(reviewing);
    free(reviewing);
    return status == EXIT_FINE && !is_sure ? EXIT_MACHINE_LACKS : status;
}
