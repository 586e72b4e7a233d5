/* A viewer on a grid, with keys and the mouse replayed and no terminal. */
#ifndef TESTS_SCREEN_SCREEN_H
#define TESTS_SCREEN_SCREEN_H

#include <locale.h>

#include "tests/application/sample.h"
#include "tui/views/viewer.h"

enum { MOST_CELLS = 200 * 60 };

static tp_profile profile;
static tp_comparison comparison;
static tp_viewer *viewer;
static tp_cell cells[MOST_CELLS];
static tp_grid grid = {.cells = cells};
static char screen[16 * MOST_CELLS];

static inline void draw(void)
{
    tp_viewer_draw(viewer, &grid);
    char *end = screen;
    for (int i = 0; i < grid.width * grid.height; i++) {
        end += cells[i].character ? wctomb(end, cells[i].character) : 0;
        for (int mark = 0; mark < TP_MAX_COMBINING && cells[i].combining[mark]; mark++)
            end += wctomb(end, cells[i].combining[mark]);
        if (i % grid.width == grid.width - 1)
            *end++ = '\n';
    }
    *end = '\0';
}

static inline void press(const char *keys)
{
    for (; *keys; keys++) {
        assert_true(tp_viewer_press(viewer, (unsigned char)*keys));
        draw();
    }
}

static inline void resize(int width, int height)
{
    grid.width = width;
    grid.height = height;
    draw();
}

static inline void open_profile(void)
{
    viewer = tp_viewer_open(&(tp_subject){.profile = &profile,
                                          .comparison = comparison.cases ? &comparison : NULL,
                                          .path = "sample"});
    require(viewer, "out of memory");
    grid.unicode = false;
    resize(80, 24);
}

static inline void open_run(tp_run run)
{
    add_run(&profile, run);
    open_profile();
}

static inline tp_run run_with_timeline(int cores, int64_t tiles)
{
    tp_run run = sample_checked_run();
    run.timeline = sample_timeline(cores, tiles);
    return run;
}

static inline int close_viewer(__attribute__((unused)) void **state)
{
    tp_viewer_close(viewer);
    tp_profile_free(&profile);
    tp_comparison_free(&comparison);
    comparison = (tp_comparison){0};
    return 0;
}

static inline void point(tp_gesture gesture, int x, int y, int direction)
{
    assert_true(tp_viewer_point(viewer, (tp_mouse){gesture, x, y, direction}));
    draw();
}

/* Where the text starts, on a screen of ASCII. */
static inline tp_mouse place_of(const char *text)
{
    assert_contains(screen, text);
    const int offset = (int)(strstr(screen, text) - screen);
    return (tp_mouse){.x = offset % (grid.width + 1), .y = offset / (grid.width + 1)};
}

static inline void click(const char *text)
{
    const tp_mouse at = place_of(text);
    point(TP_MOUSE_PRESS, at.x, at.y, 0);
    point(TP_MOUSE_RELEASE, at.x, at.y, 0);
}

#define assert_above(upper, lower)                                                                 \
    require(place_of(upper).y < place_of(lower).y, "\"%s\" is not above \"%s\" in:\n%s", upper,    \
            lower, screen)

/* Real files, opened as `view` opens them. It needs a FILE_TEST. */
static inline void open_file(const char *path)
{
    tp_opened opened;
    assert_ok(tp_open(path, &(tp_open_options){0}, true, &opened, &err));
    profile = opened.profile;
    open_profile();
}

static inline int close_viewer_and_leave(void **state)
{
    close_viewer(state);
    return tp_test_folder_leave(state);
}

static inline int use_utf8(__attribute__((unused)) void **state)
{
    return setlocale(LC_CTYPE, "C.UTF-8") ? 0 : -1;
}

#define VIEW_TEST(name) cmocka_unit_test_teardown(name, close_viewer)
#define FILE_TEST(name)                                                                            \
    cmocka_unit_test_setup_teardown(name, tp_test_folder_enter, close_viewer_and_leave)

#endif
