#include "tui/views/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <curses.h>
#include <term.h>
#undef tone /* term.h names a macro after each capability. */

#include "core/text.h"
#include "tui/views/keys.h"

static const int caught_signals[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGABRT,
                                     SIGSEGV, SIGBUS, SIGFPE,  SIGILL,  SIGTSTP};

enum { SIGNAL_COUNT = TP_COUNT(caught_signals), TICK_MS = 100, SEQUENCE_MS = 500 };
enum { NO_KEY = 0, INPUT_ENDED = -1, MOUSE_KEY = -2 };
enum { SGR_MOUSE_CODE = KEY_MAX + 1000, X10_MOUSE_CODE };

static volatile sig_atomic_t has_mouse_reports, suspension_asked;

/* ncurses asks for no drags, and reorders or drops reports that come together, as a drag's do over
 * SSH. So it only recognises how they start. */
static void report_mouse(bool on)
{
    const char *modes = on ? "\033[?1002h\033[?1006h" : "\033[?1006l\033[?1002l";
    if (has_mouse_reports && write(STDOUT_FILENO, modes, strlen(modes)) < 0)
        has_mouse_reports = false;
}

static void leave_screen(void)
{
    report_mouse(false);
    endwin();
}

static void ask_suspension(int signal_number)
{
    (void)signal_number;
    suspension_asked = true;
}

/* Not left to ncurses, which would hand the shell a terminal that still reports the mouse. */
static void suspend(void)
{
    struct sigaction ours;
    suspension_asked = false;
    leave_screen();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    refresh();
    report_mouse(true);
}

/* ncurses does the same on its own, but for SIGINT and SIGTERM only, and then exits with 1. */
static void restore_and_die(int signal_number)
{
    leave_screen();
    raise(signal_number);
}

static void catch_signals(struct sigaction previous[SIGNAL_COUNT])
{
    const struct sigaction restore = {.sa_handler = restore_and_die, .sa_flags = SA_RESETHAND};
    const struct sigaction ask = {.sa_handler = ask_suspension};
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(caught_signals[i], NULL, &previous[i]);
        if (previous[i].sa_handler != SIG_IGN)
            sigaction(caught_signals[i], caught_signals[i] == SIGTSTP ? &ask : &restore, NULL);
    }
}

static void release_signals(const struct sigaction previous[SIGNAL_COUNT])
{
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(caught_signals[i], &previous[i], NULL);
}

/* Pair n is colour n on the terminal's own background. */
static bool start_colours(void)
{
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return false;
    for (short colour = COLOR_RED; colour <= COLOR_WHITE; colour++)
        init_pair(colour, colour, -1);
    return true;
}

static void paint(const tp_grid *grid, bool coloured)
{
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            const tp_cell *cell = &grid->cells[y * grid->width + x];
            const tp_look *look = &tp_tone_looks[cell->ink.tone];
            if (cell->character == 0)
                continue;
            attr_t attributes = (look->bold ? A_BOLD : 0) | (look->dim ? A_DIM : 0) |
                                (cell->ink.reverse ? A_REVERSE : 0);
            cchar_t styled;
            wchar_t characters[TP_MAX_COMBINING + 2] = {cell->character};
            memcpy(characters + 1, cell->combining, sizeof cell->combining);
            setcchar(&styled, characters, attributes, (short)(coloured ? look->colour : 0), NULL);
            mvadd_wch(y, x, &styled);
        }
    refresh();
}

/* "button;column;row" and then M, or m for a release; or from an older terminal, three bytes. */
static bool read_mouse(int code, tp_mouse *mouse)
{
    enum {
        BUTTON = 3,
        NO_BUTTON = 3,
        MOTION = 32,
        WHEEL = 64,
        OTHER_BUTTONS = 128,
        X10_OFFSET = 32
    };
    int numbers[3] = {0}, byte = 0;
    timeout(SEQUENCE_MS);
    for (int i = 0; i < TP_COUNT(numbers); i++)
        if (code == X10_MOUSE_CODE)
            numbers[i] = getch() - X10_OFFSET;
        else
            while ((byte = getch()) >= '0' && byte <= '9')
                numbers[i] = (int)tp_min(10 * numbers[i] + byte - '0', INT16_MAX);
    const int flags = numbers[0], button = flags & BUTTON;
    *mouse = (tp_mouse){.x = numbers[1] - 1, .y = numbers[2] - 1};
    if (mouse->x < 0 || mouse->y < 0 || (flags & OTHER_BUTTONS))
        return false;
    if (flags & WHEEL) {
        mouse->gesture = TP_MOUSE_WHEEL;
        mouse->direction = button == 0 ? -1 : 1;
        return button <= 1;
    }
    mouse->gesture = flags & MOTION                       ? TP_MOUSE_DRAG
                     : byte == 'm' || button == NO_BUTTON ? TP_MOUSE_RELEASE
                                                          : TP_MOUSE_PRESS;
    return button == 0 || (button == NO_BUTTON && !(flags & MOTION));
}

/* With `ticking`, it waits only until the progress is due again. */
static int read_key(bool ticking, tp_mouse *mouse)
{
    static const struct {
        int code;
        int key;
    } special[] = {
        {KEY_UP, TP_KEY_UP},
        {KEY_DOWN, TP_KEY_DOWN},
        {KEY_LEFT, TP_KEY_LEFT},
        {KEY_RIGHT, TP_KEY_RIGHT},
        {KEY_PPAGE, TP_KEY_PAGE_UP},
        {KEY_NPAGE, TP_KEY_PAGE_DOWN},
        {KEY_HOME, TP_KEY_HOME},
        {KEY_END, TP_KEY_END},
        {KEY_ENTER, '\n'},
        {KEY_BTAB, TP_KEY_BACK_TAB},
        {KEY_BACKSPACE, TP_KEY_BACKSPACE},
    };
    /* Every bound key is ASCII, so bytes will do, and one that is not UTF-8 cannot fail the read.
     */
    timeout(ticking ? TICK_MS : -1);
    errno = 0;
    int code = getch();
    if (code == ERR)
        return errno == EIO || !isatty(STDIN_FILENO) ? INPUT_ENDED : NO_KEY;
    if (code == SGR_MOUSE_CODE || code == X10_MOUSE_CODE)
        return read_mouse(code, mouse) ? MOUSE_KEY : NO_KEY;
    for (int i = 0; i < TP_COUNT(special); i++)
        if (special[i].code == code)
            return special[i].key;
    return code < KEY_MIN ? code : NO_KEY;
}

static void start_input(void)
{
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(50);
    has_mouse_reports = tigetstr("kmous") != NULL;
    define_key(NULL, KEY_MOUSE);
    define_key("\033[<", SGR_MOUSE_CODE);
    define_key("\033[M", X10_MOUSE_CODE);
    report_mouse(true);
}

static tp_status show_frame(tp_viewer *viewer, bool unicode, bool coloured, tp_error *err)
{
    tp_grid grid = {.cells = calloc((size_t)COLS * (size_t)LINES, sizeof(tp_cell)),
                    .width = COLS,
                    .height = LINES,
                    .unicode = unicode};
    if (!grid.cells)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for a screen of %dx%d", COLS, LINES);
    tp_viewer_draw(viewer, &grid);
    paint(&grid, coloured);
    free(grid.cells);
    return TP_OK;
}

/* A resize comes as a key that means nothing, and the next frame has the new size. */
static tp_status converse(tp_session *session, tp_style style, tp_error *err)
{
    tp_viewer *viewer = tp_session_viewer(session);
    const bool coloured = style.colour && start_colours();
    start_input();
    curs_set(0);
    for (bool goes_on = true; goes_on;) {
        bool loading;
        tp_mouse mouse = {0};
        if (suspension_asked)
            suspend();
        TP_TRY(tp_session_update(session, &loading, err));
        TP_TRY(show_frame(viewer, style.unicode, coloured, err));
        const int key = suspension_asked ? NO_KEY : read_key(loading, &mouse);
        if (key == MOUSE_KEY)
            goes_on = tp_viewer_point(viewer, mouse);
        else if (key != NO_KEY)
            goes_on = key != INPUT_ENDED && tp_viewer_press(viewer, key);
    }
    return TP_OK;
}

tp_status tp_terminal_check(tp_error *err)
{
    const char *type = getenv("TERM");
    int why_not;
    if (setupterm(NULL, STDOUT_FILENO, &why_not) == OK) {
        const bool moves_cursor = tigetstr("cup");
        del_curterm(cur_term);
        if (moves_cursor)
            return TP_OK;
    }
    return tp_fail(err, TP_ERR_INPUT, "TERM='%.80s' cannot show a full screen: try TERM=xterm",
                   type ? type : "");
}

tp_status tp_terminal_show(tp_session *session, tp_style style, tp_error *err)
{
    /* These would hide the real size. use_env(false) ignores them too, but then misses resizes. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    struct sigaction previous[SIGNAL_COUNT];
    catch_signals(previous);
    SCREEN *screen = newterm(NULL, stdout, stdin);
    tp_status status = screen ? converse(session, style, err)
                              : tp_fail(err, TP_ERR_MEMORY, "out of memory for the screen");
    leave_screen();
    release_signals(previous);
    if (screen)
        delscreen(screen);
    return status;
}
