/* One table of keys drives input, the footer and the help. */
#ifndef TUI_VIEWS_KEYS_H
#define TUI_VIEWS_KEYS_H

#include <stdint.h>

/* A key is its character, or one of these, which lie past the end of Unicode. */
enum {
    TP_KEY_ESCAPE = 27,
    TP_KEY_UP = 0x110000,
    TP_KEY_DOWN,
    TP_KEY_LEFT,
    TP_KEY_RIGHT,
    TP_KEY_PAGE_UP,
    TP_KEY_PAGE_DOWN,
    TP_KEY_HOME,
    TP_KEY_END,
    TP_KEY_BACK_TAB,
};

/* In the order of the help and the footer. */
typedef enum {
    TP_ACTION_ZOOM,
    TP_ACTION_PAN,
    TP_ACTION_MOVE_ALONG,
    TP_ACTION_MOVE_ROW,
    TP_ACTION_MOVE_PAGE,
    TP_ACTION_MOVE_TO_END,
    TP_ACTION_ADJACENT,
    TP_ACTION_FIT,
    TP_ACTION_RESET,
    TP_ACTION_REPLAY,
    TP_ACTION_SWITCH_RUN,
    TP_ACTION_SWITCH_VIEW,
    TP_ACTION_PICK_VIEW,
    TP_ACTION_HELP,
    TP_ACTION_QUIT,
    TP_ACTION_COUNT
} tp_action;

#define TP_ACTION_BIT(action) (UINT64_C(1) << TP_ACTION_##action)

enum { TP_MAX_KEYS = 9 };

/* Most actions go two ways. One that does not has only `back` keys. */
typedef struct {
    int back[TP_MAX_KEYS + 1], forth[TP_MAX_KEYS + 1]; /* 0 ends each. */
    const char *keys, *help;
    const char *footer_keys, *footer; /* NULL keeps it out of the footer. */
} tp_binding;

extern const tp_binding tp_bindings[TP_ACTION_COUNT];

/* Among the actions whose bits are in `offered`; TP_ACTION_COUNT if none has the key. `direction`
 * gets -1 or 1. */
tp_action tp_action_of_key(int key, uint64_t offered, int *direction);

#endif
