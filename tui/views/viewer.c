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
    APPLICATION = -1, /* In place of a run; it comes before the first. */
};

struct tp_viewer {
    const tp_profile *profile;
    const char *name;
    int64_t run;
    int view;
    bool helping;
    /* Each is made when first drawn. The application's are kept, so as to come back to them. */
    void *run_states[VIEW_COUNT], *application_states[VIEW_COUNT];
    void **states; /* One of those two. */
};

static tp_subject subject_of(const tp_viewer *viewer)
{
    const tp_profile *profile = viewer->profile;
    if (viewer->run == APPLICATION)
        return (tp_subject){.profile = profile, .timeline = &profile->application->timeline};
    const tp_run *run = &profile->runs[viewer->run];
    return (tp_subject){.profile = profile, .run = run, .timeline = &run->timeline};
}

static int64_t first_subject(const tp_profile *profile)
{
    return profile->application ? APPLICATION : 0;
}

static int64_t subject_count(const tp_profile *profile)
{
    return profile->run_count - first_subject(profile);
}

static const char *why_empty(const tp_viewer *viewer)
{
    const tp_view *view = views[viewer->view];
    return view->why_empty ? view->why_empty(subject_of(viewer)) : NULL;
}

static void close_views(void *states[VIEW_COUNT])
{
    for (int i = 0; i < VIEW_COUNT; i++) {
        if (states[i])
            views[i]->close(states[i]);
        states[i] = NULL;
    }
}

static void go_to(tp_viewer *viewer, int64_t run)
{
    close_views(viewer->run_states);
    viewer->run = run;
    viewer->states = run == APPLICATION ? viewer->application_states : viewer->run_states;
}

/* From a call to the summary of its case's replay, and from any replay back to the call. */
static void follow_replay(tp_viewer *viewer)
{
    const tp_view *view = views[viewer->view];
    const bool goes_back = viewer->run != APPLICATION;
    const int run = goes_back ? APPLICATION : view->selected_run(viewer->states[viewer->view]);
    go_to(viewer, run);
    for (int i = 0; i < VIEW_COUNT; i++)
        if (views[i] == (goes_back ? &tp_timeline_view : &tp_summary_view))
            viewer->view = i;
}

static bool leads_to_replay(const tp_viewer *viewer)
{
    const tp_view *view = views[viewer->view];
    const void *state = viewer->states[viewer->view];
    if (viewer->run != APPLICATION)
        return viewer->profile->application;
    return state && view->selected_run && view->selected_run(state) >= 0;
}

tp_viewer *tp_viewer_open(const tp_profile *profile, const char *name)
{
    tp_viewer *viewer = malloc(sizeof *viewer);
    if (!viewer)
        return NULL;
    *viewer = (tp_viewer){.profile = profile, .name = name};
    go_to(viewer, first_subject(profile));
    while (viewer->view + 1 < VIEW_COUNT && why_empty(viewer))
        viewer->view++;
    return viewer;
}

void tp_viewer_close(tp_viewer *viewer)
{
    close_views(viewer->run_states);
    close_views(viewer->application_states);
    free(viewer);
}

static uint64_t offered_actions(const tp_viewer *viewer)
{
    uint64_t actions = TP_ACTION_BIT(SWITCH_VIEW) | TP_ACTION_BIT(PICK_VIEW) | TP_ACTION_BIT(HELP) |
                       TP_ACTION_BIT(QUIT);
    if (subject_count(viewer->profile) > 1)
        actions |= TP_ACTION_BIT(SWITCH_RUN);
    if (leads_to_replay(viewer))
        actions |= TP_ACTION_BIT(REPLAY);
    return actions | (viewer->states[viewer->view] ? views[viewer->view]->actions : 0);
}

static void draw_title(const tp_viewer *viewer, const tp_grid *grid)
{
    const tp_application *application = viewer->profile->application;
    const tp_run *run = subject_of(viewer).run;
    tp_label source;
    if (!run)
        TP_TEXT_SET(source.text, "%s", tp_source_names[application->source]);
    else if (application && run->check.outcome == TP_UNCHECKED)
        TP_TEXT_SET(source.text, "not replayed");
    else
        TP_TEXT_SET(source.text, "%s%s", application ? "replay on " TP_REPLAY_DATA ", " : "",
                    tp_source_label(run).text);
    int end = tp_grid_print_before(grid, grid->width, 0, TP_INK(ACCENT), source.text);
    if (run && run->check.outcome == TP_FAILED)
        end = tp_grid_print_before(grid, end - 2, 0, TP_INK(BAD), "WRONG RESULTS");
    tp_grid_print_within(grid, 0, 0, end - 2, TP_INK(STRONG),
                         run ? tp_run_label(run).text : application->command);
}

static void draw_tabs(const tp_viewer *viewer, const tp_grid *grid)
{
    int x = 0, end = grid->width;
    for (int i = 0; i < VIEW_COUNT; i++) {
        bool current = i == viewer->view;
        x = tp_grid_print(grid, x, 1, (tp_ink){.reverse = current}, current ? "[%d %s]" : " %d %s ",
                          i + 1, views[i]->title);
    }
    if (subject_count(viewer->profile) > 1 && viewer->run != APPLICATION) {
        tp_label place;
        TP_TEXT_SET(place.text, "%s %" PRId64 " of %" PRId64,
                    viewer->profile->application ? "case" : "run", viewer->run + 1,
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
        *state = view->open(subject_of(viewer));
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
    const int64_t first = first_subject(viewer->profile), count = subject_count(viewer->profile);
    tp_action action = tp_action_of_key(key, offered_actions(viewer), &direction);
    if (viewer->helping) {
        viewer->helping = false;
        return action != TP_ACTION_QUIT;
    }
    switch (action) {
    case TP_ACTION_SWITCH_RUN:
        go_to(viewer, first + (viewer->run - first + direction + count) % count);
        break;
    case TP_ACTION_REPLAY:
        follow_replay(viewer);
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
