#include "tui/msprof_options.h"

#include <string.h>

#include "core/text.h"

static const struct {
    const char *name, *why;
} foreign[] = {
    {"--ai-core", "there is no device"},
};

tp_status tp_msprof_option_refuse(const char *word, tp_error *err)
{
    size_t length = strcspn(word, "=");
    for (int i = 0; i < TP_COUNT(foreign); i++)
        if (strlen(foreign[i].name) == length && strncmp(foreign[i].name, word, length) == 0)
            return tp_fail(err, TP_ERR_INPUT, "msprof's %s does not apply, since %s: leave it out",
                           foreign[i].name, foreign[i].why);
    return TP_OK;
}
