#include "tui/views/keys.h"

/* Perfetto's keys for the window, and vi's for the selection. */
const tp_binding tp_bindings[TP_ACTION_COUNT] = {
    [TP_ACTION_ZOOM] = {.back = {'w', 'W', '+', '='},
                        .forth = {'s', 'S', '-', '_'},
                        .keys = "w s, + -",
                        .help = "Zoom in and out, about the selection",
                        .footer_keys = "w/s",
                        .footer = "zoom"},
    [TP_ACTION_PAN] = {.back = {'a', 'A'},
                       .forth = {'d', 'D'},
                       .keys = "a d",
                       .help = "Pan to earlier and later",
                       .footer_keys = "a/d",
                       .footer = "pan"},
    [TP_ACTION_MOVE_ALONG] = {.back = {'h', TP_KEY_LEFT},
                              .forth = {'l', TP_KEY_RIGHT},
                              .keys = "h l, Left Right",
                              .help = "Select further left and right, by a cell at least",
                              .footer_keys = "h/l",
                              .footer = "span"},
    [TP_ACTION_MOVE_ROW] = {.back = {'k', TP_KEY_UP},
                            .forth = {'j', TP_KEY_DOWN},
                            .keys = "j k, Down Up",
                            .help = "Move down and up",
                            .footer_keys = "j/k",
                            .footer = "move"},
    [TP_ACTION_MOVE_PAGE] = {.back = {TP_KEY_PAGE_UP},
                             .forth = {TP_KEY_PAGE_DOWN, ' '},
                             .keys = "PgDn PgUp",
                             .help = "Move a screen down and up"},
    [TP_ACTION_MOVE_TO_END] = {.back = {'g', TP_KEY_HOME},
                               .forth = {'G', TP_KEY_END},
                               .keys = "g G, Home End",
                               .help = "Go to the start and the end"},
    [TP_ACTION_ADJACENT] = {.back = {','},
                            .forth = {'.'},
                            .keys = ", .",
                            .help = "Select the previous and the next span"},
    [TP_ACTION_FIT] = {.back = {'f', 'F', '\n'},
                       .keys = "f, Enter",
                       .help = "Zoom to the selected span",
                       .footer_keys = "f",
                       .footer = "fit"},
    [TP_ACTION_RESET] = {.back = {TP_KEY_ESCAPE, '0'},
                         .keys = "Esc, 0",
                         .help = "Show the whole run",
                         .footer_keys = "Esc",
                         .footer = "all"},
    [TP_ACTION_REPLAY] = {.back = {'r', 'R'},
                          .keys = "r",
                          .help = "Go to the selected call's replay, and back to the program",
                          .footer_keys = "r",
                          .footer = "replay"},
    [TP_ACTION_SWITCH_RUN] = {.back = {'['},
                              .forth = {']'},
                              .keys = "[ ]",
                              .help = "Go to the previous and the next run",
                              .footer_keys = "[/]",
                              .footer = "run"},
    [TP_ACTION_SWITCH_VIEW] = {.back = {TP_KEY_BACK_TAB},
                               .forth = {'\t'},
                               .keys = "Tab, Shift-Tab",
                               .help = "Go to the next and the previous view",
                               .footer_keys = "Tab",
                               .footer = "view"},
    [TP_ACTION_PICK_VIEW] = {.back = {'1', '2', '3', '4', '5', '6', '7', '8', '9'},
                             .keys = "1 2",
                             .help = "Go to the view with that number"},
    [TP_ACTION_HELP] = {.back = {'?'},
                        .keys = "?",
                        .help = "Show this help; any other key closes it",
                        .footer_keys = "?",
                        .footer = "help"},
    [TP_ACTION_QUIT] =
        {.back = {'q', 'Q'}, .keys = "q", .help = "Quit", .footer_keys = "q", .footer = "quit"},
};

static int has_key(const int *keys, int key)
{
    while (*keys && *keys != key)
        keys++;
    return *keys != 0;
}

tp_action tp_action_of_key(int key, uint64_t offered, int *direction)
{
    for (tp_action action = 0; action < TP_ACTION_COUNT; action++) {
        *direction =
            has_key(tp_bindings[action].forth, key) - has_key(tp_bindings[action].back, key);
        if (*direction != 0 && (offered >> action & 1))
            return action;
    }
    return TP_ACTION_COUNT;
}
