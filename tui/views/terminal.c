#include "tui/views/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <curses.h>
#include <term.h>
#undef tone /* term.h names a macro after each capability. */

#include "core/text.h"
#include "tui/views/keys.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGABRT,
                                    SIGSEGV, SIGBUS, SIGFPE,  SIGILL};

enum { SIGNAL_COUNT = TP_COUNT(fatal_signals), NO_KEY = 0, INPUT_ENDED = -1 };

/* ncurses does the same on its own, but for SIGINT and SIGTERM only, and then exits with 1. */
static void restore_and_die(int signal_number)
{
    endwin();
    raise(signal_number);
}

static void catch_signals(struct sigaction previous[SIGNAL_COUNT])
{
    const struct sigaction restore = {.sa_handler = restore_and_die, .sa_flags = SA_RESETHAND};
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(fatal_signals[i], NULL, &previous[i]);
        if (previous[i].sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &restore, NULL);
    }
}

static void release_signals(const struct sigaction previous[SIGNAL_COUNT])
{
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(fatal_signals[i], &previous[i], NULL);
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
            setcchar(&styled, (wchar_t[]){cell->character, 0}, attributes,
                     (short)(coloured ? look->colour : 0), NULL);
            mvadd_wch(y, x, &styled);
        }
    refresh();
}

static int read_key(void)
{
    static const struct {
        int code;
        int key;
    } special[] = {
        {KEY_UP, TP_KEY_UP},         {KEY_DOWN, TP_KEY_DOWN},     {KEY_LEFT, TP_KEY_LEFT},
        {KEY_RIGHT, TP_KEY_RIGHT},   {KEY_PPAGE, TP_KEY_PAGE_UP}, {KEY_NPAGE, TP_KEY_PAGE_DOWN},
        {KEY_HOME, TP_KEY_HOME},     {KEY_END, TP_KEY_END},       {KEY_ENTER, '\n'},
        {KEY_BTAB, TP_KEY_BACK_TAB},
    };
    /* Every bound key is ASCII, so bytes will do, and one that is not UTF-8 cannot fail the read.
     */
    errno = 0;
    int code = getch();
    if (code == ERR)
        return errno == EINTR ? NO_KEY : INPUT_ENDED;
    for (int i = 0; i < TP_COUNT(special); i++)
        if (special[i].code == code)
            return special[i].key;
    return code < KEY_MIN ? code : NO_KEY;
}

static tp_status converse(tp_viewer *viewer, tp_style style, tp_error *err)
{
    bool coloured = style.colour && start_colours();
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(50);
    curs_set(0);
    /* A resize comes as a key that means nothing, and the next frame has the new size. */
    for (int key = NO_KEY; key == NO_KEY || (key != INPUT_ENDED && tp_viewer_press(viewer, key));
         key = read_key()) {
        tp_grid grid = {.cells = calloc((size_t)COLS * (size_t)LINES, sizeof(tp_cell)),
                        .width = COLS,
                        .height = LINES,
                        .unicode = style.unicode};
        if (!grid.cells)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory for a screen of %dx%d", COLS, LINES);
        tp_viewer_draw(viewer, &grid);
        paint(&grid, coloured);
        free(grid.cells);
    }
    return TP_OK;
}

static bool can_move_cursor(void)
{
    int why_not;
    if (setupterm(NULL, STDOUT_FILENO, &why_not) != OK)
        return false;
    bool can = tigetstr("cup");
    del_curterm(cur_term);
    return can;
}

tp_status tp_terminal_show(tp_viewer *viewer, tp_style style, tp_error *err)
{
    const char *type = getenv("TERM");
    if (!can_move_cursor())
        return tp_fail(err, TP_ERR_INPUT, "TERM='%.80s' cannot show a full screen: try TERM=xterm",
                       type ? type : "");
    /* These would hide the real size. use_env(false) ignores them too, but then misses resizes. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    struct sigaction previous[SIGNAL_COUNT];
    catch_signals(previous);
    SCREEN *screen = newterm(NULL, stdout, stdin);
    tp_status status = screen ? converse(viewer, style, err)
                              : tp_fail(err, TP_ERR_MEMORY, "out of memory for the screen");
    endwin();
    release_signals(previous);
    if (screen)
        delscreen(screen);
    return status;
}
