/* One table of keys drives input, the footer and the help. */
#ifndef TUI_VIEWS_KEYS_H
#define TUI_VIEWS_KEYS_H

#include <stdint.h>

/* A key is a byte of its character, or one of these. */
enum {
    TP_KEY_ESCAPE = 27,
    TP_KEY_BACKSPACE = 127,
    TP_KEY_UP = 0x100,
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
    TP_ACTION_FIT,
    TP_ACTION_OPEN,
    TP_ACTION_SORT,
    TP_ACTION_INVERT,
    TP_ACTION_FILTER,
    TP_ACTION_SEARCH,
    TP_ACTION_MATCH,
    TP_ACTION_MARK,
    TP_ACTION_FOLD,
    TP_ACTION_FOLD_ALL,
    TP_ACTION_GROUP,
    TP_ACTION_AXIS_ACROSS,
    TP_ACTION_AXIS_UP,
    TP_ACTION_PLOT,
    TP_ACTION_MOVE_ALONG,
    TP_ACTION_MOVE_ROW,
    TP_ACTION_MOVE_PAGE,
    TP_ACTION_MOVE_TO_END,
    TP_ACTION_ADJACENT,
    TP_ACTION_NEST,
    TP_ACTION_DETAILS,
    TP_ACTION_RESET,
    TP_ACTION_CASE,
    TP_ACTION_SWITCH_RUN,
    TP_ACTION_SWITCH_VIEW,
    TP_ACTION_PICK_VIEW,
    TP_ACTION_HELP,
    TP_ACTION_QUIT,
    TP_ACTION_COUNT
} tp_action;

#define TP_ACTION_BIT(action) (UINT64_C(1) << TP_ACTION_##action)

#define TP_SCROLLING_ACTIONS                                                                       \
    (TP_ACTION_BIT(MOVE_ROW) | TP_ACTION_BIT(MOVE_PAGE) | TP_ACTION_BIT(MOVE_TO_END))

/* How far one of those three moves in a list of `count` rows, of which `page` show. */
int64_t tp_scrolling_step(tp_action action, int direction, int page, int64_t count);

typedef enum { TP_MOUSE_PRESS, TP_MOUSE_DRAG, TP_MOUSE_RELEASE, TP_MOUSE_WHEEL } tp_gesture;

typedef struct {
    tp_gesture gesture; /* All but the wheel are of the first button. */
    int x, y;
    int direction; /* The wheel's: -1 is up. */
} tp_mouse;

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
