#include "tui/views/heading.h"

#include <string.h>

#include "core/text.h"
#include "reports/label.h"

tp_heading tp_heading_of_whole(const tp_profile *profile)
{
    tp_heading heading = {0};
    for (int64_t i = 0; i < profile->run_count; i++)
        heading.wrong_results |= profile->runs[i].check.outcome == TP_FAILED;
    if (profile->application) {
        TP_TEXT_SET(heading.title.text, "%s", profile->application->command);
        TP_TEXT_SET(heading.source.text, "%s", tp_source_names[profile->application->source]);
        return heading;
    }
    heading.title = tp_plural_label(profile->run_count, "case");
    for (int64_t i = 0; i < profile->run_count; i++) {
        const tp_label source = tp_source_label(&profile->runs[i]);
        if (!strstr(heading.source.text, source.text))
            tp_text_append(heading.source.text, sizeof heading.source.text, "%s%s", i ? ", " : "",
                           source.text);
    }
    return heading;
}

tp_heading tp_heading_of_run(const tp_profile *profile, const tp_run *run)
{
    tp_heading heading = {.title = tp_run_label(run),
                          .source = tp_source_label(run),
                          .wrong_results = run->check.outcome == TP_FAILED};
    if (!profile->application || tp_application_was_read(profile->application))
        return heading;
    if (run->check.outcome == TP_UNCHECKED)
        TP_TEXT_SET(heading.source.text, "%s, not replayed",
                    tp_source_names[profile->application->source]);
    else
        TP_TEXT_SET(heading.source.text, "replay on " TP_REPLAY_DATA ", %s",
                    tp_source_label(run).text);
    return heading;
}
