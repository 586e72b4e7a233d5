#include "tui/views/viewer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "tui/views/view.h"

/* A profile opens on the first that has something to show. */
static const tp_view *const views[] = {
    &tp_timeline_view,
    &tp_summary_view,
};

enum {
    VIEW_COUNT = sizeof views / sizeof(const tp_view *),
    HEADER_ROWS = 3,
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 12,
};

struct tp_viewer {
    const tp_profile *profile;
    const char *name;
    int64_t run;
    int view;
    bool helping;
    void *states[VIEW_COUNT]; /* For the current run; each is made when first drawn. */
};

static const tp_run *current_run(const tp_viewer *viewer)
{
    return &viewer->profile->runs[viewer->run];
}

static const char *why_empty(const tp_viewer *viewer)
{
    const tp_view *view = views[viewer->view];
    return view->why_empty ? view->why_empty(current_run(viewer)) : NULL;
}

static void close_views(tp_viewer *viewer)
{
    for (int i = 0; i < VIEW_COUNT; i++) {
        if (viewer->states[i])
            views[i]->close(viewer->states[i]);
        viewer->states[i] = NULL;
    }
}

tp_viewer *tp_viewer_open(const tp_profile *profile, const char *name)
{
    tp_viewer *viewer = malloc(sizeof *viewer);
    if (!viewer)
        return NULL;
    *viewer = (tp_viewer){.profile = profile, .name = name};
    while (viewer->view + 1 < VIEW_COUNT && why_empty(viewer))
        viewer->view++;
    return viewer;
}

void tp_viewer_close(tp_viewer *viewer)
{
    close_views(viewer);
    free(viewer);
}

static uint64_t offered_actions(const tp_viewer *viewer)
{
    uint64_t actions = TP_ACTION_BIT(SWITCH_VIEW) | TP_ACTION_BIT(PICK_VIEW) | TP_ACTION_BIT(HELP) |
                       TP_ACTION_BIT(QUIT);
    if (viewer->profile->run_count > 1)
        actions |= TP_ACTION_BIT(SWITCH_RUN);
    return actions | (viewer->states[viewer->view] ? views[viewer->view]->actions : 0);
}

static void draw_title(const tp_viewer *viewer, const tp_grid *grid)
{
    const tp_run *run = current_run(viewer);
    int end = tp_grid_print_before(grid, grid->width, 0, TP_INK(ACCENT), tp_source_label(run).text);
    if (run->check.outcome == TP_FAILED)
        end = tp_grid_print_before(grid, end - 2, 0, TP_INK(BAD), "WRONG RESULTS");
    tp_grid_print_within(grid, 0, 0, end - 2, TP_INK(STRONG), tp_run_label(run).text);
}

static void draw_tabs(const tp_viewer *viewer, const tp_grid *grid)
{
    int x = 0, end = grid->width;
    for (int i = 0; i < VIEW_COUNT; i++) {
        bool current = i == viewer->view;
        x = tp_grid_print(grid, x, 1, (tp_ink){.reverse = current}, current ? "[%d %s]" : " %d %s ",
                          i + 1, views[i]->title);
    }
    if (viewer->profile->run_count > 1) {
        tp_label place;
        TP_TEXT_SET(place.text, "run %" PRId64 " of %" PRId64, viewer->run + 1,
                    viewer->profile->run_count);
        end = tp_grid_print_before(grid, end, 1, TP_INK(PLAIN), place.text) - 2;
    }
    tp_grid_print_within(grid, x + 2, 1, end - x - 2, TP_INK(FAINT), viewer->name);
}

static int hint_width(const tp_binding *binding)
{
    return (int)(strlen(binding->footer_keys) + 1 + strlen(binding->footer));
}

static void draw_hint(const tp_grid *row, int x, const tp_binding *binding)
{
    x = tp_grid_print(row, x, 0, TP_INK(STRONG), "%s", binding->footer_keys);
    tp_grid_print(row, x + 1, 0, TP_INK(FAINT), "%s", binding->footer);
}

/* The frame's keys come first, from the right, so that help and quit show at any width. */
static void draw_footer(const tp_viewer *viewer, const tp_grid *row)
{
    uint64_t offered = offered_actions(viewer), own = views[viewer->view]->actions;
    int x = 0, end = row->width;
    for (int action = TP_ACTION_COUNT - 1; action >= 0; action--) {
        const tp_binding *binding = &tp_bindings[action];
        if (((offered & ~own) >> action & 1) && binding->footer) {
            draw_hint(row, end - hint_width(binding), binding);
            end -= hint_width(binding) + 2;
        }
    }
    for (int action = 0; action < TP_ACTION_COUNT; action++) {
        const tp_binding *binding = &tp_bindings[action];
        if (((offered & own) >> action & 1) && binding->footer && x + hint_width(binding) <= end) {
            draw_hint(row, x, binding);
            x += hint_width(binding) + 2;
        }
    }
}

static void draw_help(const tp_viewer *viewer, const tp_grid *grid)
{
    enum { HELP_COLUMN = 20 };
    int y = 0;
    tp_grid_print(grid, 0, y++, TP_INK(STRONG), "Keys of the %s view", views[viewer->view]->title);
    for (int action = 0; action < TP_ACTION_COUNT; action++) {
        if (!(offered_actions(viewer) >> action & 1))
            continue;
        tp_grid_print(grid, 2, ++y, TP_INK(ACCENT), "%s", tp_bindings[action].keys);
        tp_grid_print(grid, HELP_COLUMN, y, TP_INK(PLAIN), "%s", tp_bindings[action].help);
    }
}

static void draw_message(const tp_grid *grid, const char *message)
{
    tp_grid_sheet sheet = {.grid = grid};
    tp_page page = tp_grid_page(&sheet);
    tp_page_words(&page, TP_TONE_PLAIN, "%s", message);
}

static void draw_view(tp_viewer *viewer, const tp_grid *grid)
{
    const tp_view *view = views[viewer->view];
    void **state = &viewer->states[viewer->view];
    const char *why = why_empty(viewer);
    if (!why && !*state)
        *state = view->open(current_run(viewer));
    if (*state)
        view->draw(*state, grid);
    else
        draw_message(grid, why ? why : "There is not enough memory for this view.");
}

void tp_viewer_draw(tp_viewer *viewer, const tp_grid *grid)
{
    tp_grid_clear(grid);
    if (grid->width < LEAST_WIDTH || grid->height < LEAST_HEIGHT) {
        tp_label message;
        TP_TEXT_SET(message.text, "Too small: enlarge to %dx%d, or q to quit.", LEAST_WIDTH,
                    LEAST_HEIGHT);
        draw_message(grid, message.text);
        return;
    }
    const tp_grid body = tp_grid_rows(grid, HEADER_ROWS, grid->height - HEADER_ROWS - 1);
    const tp_grid footer = tp_grid_rows(grid, grid->height - 1, 1);
    draw_title(viewer, grid);
    draw_tabs(viewer, grid);
    if (viewer->helping)
        draw_help(viewer, &body);
    else
        draw_view(viewer, &body);
    draw_footer(viewer, &footer);
}

bool tp_viewer_press(tp_viewer *viewer, int key)
{
    int direction;
    int64_t run_count = viewer->profile->run_count;
    tp_action action = tp_action_of_key(key, offered_actions(viewer), &direction);
    if (viewer->helping) {
        viewer->helping = false;
        return action != TP_ACTION_QUIT;
    }
    switch (action) {
    case TP_ACTION_SWITCH_RUN:
        close_views(viewer);
        viewer->run = (viewer->run + direction + run_count) % run_count;
        break;
    case TP_ACTION_SWITCH_VIEW:
        viewer->view = (viewer->view + direction + VIEW_COUNT) % VIEW_COUNT;
        break;
    case TP_ACTION_PICK_VIEW:
        if (key - '1' < VIEW_COUNT)
            viewer->view = key - '1';
        break;
    case TP_ACTION_HELP:
        viewer->helping = true;
        break;
    case TP_ACTION_QUIT:
    case TP_ACTION_COUNT:
        break;
    default:
        views[viewer->view]->act(viewer->states[viewer->view], action, direction);
    }
    return action != TP_ACTION_QUIT;
}
