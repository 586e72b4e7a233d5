#include "tui/views/viewer.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "tui/views/frame.h"

/* In the order of the tabs. */
static const tp_view *const views[] = {
    &tp_comparison_view, &tp_timeline_view, &tp_summary_view, &tp_operators_view,
    &tp_span_names_view, &tp_roofline_view, &tp_tuning_view,
};

enum {
    VIEW_COUNT = sizeof views / sizeof(const tp_view *),
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 12,
    APPLICATION = -1, /* In place of a run; it comes before the first. */
    CONTROL_U = 'U' - '@',
};

_Static_assert((int)VIEW_COUNT <= (int)TP_MAX_TABS, "each view needs a digit");

struct tp_viewer {
    tp_subject whole;
    tp_heading whole_heading;
    bool offered[VIEW_COUNT];
    void *whole_states[VIEW_COUNT];
    void *run_states[VIEW_COUNT]; /* Each is made when first needed. */

    int64_t run;
    int view, view_before_case;
    int64_t chosen_run; /* What the user last selected, for the next view to select; or -1. */
    bool helping;
    int64_t help_top;
    tp_action prompt; /* TP_ACTION_COUNT unless a search or a filter is being typed. */
    char typed[96];

    tp_frame frame; /* As last drawn, but for the progress. */
    int width, height;
    bool dragging;   /* The button went down in the view. */
    tp_error notice; /* Until the next key. */
};

static int index_of(const tp_view *view)
{
    int index = 0;
    while (views[index] != view)
        index++;
    return index;
}

/* The run that the current view is about, or NULL if it is about the whole. */
static const tp_run *shown_run(const tp_viewer *viewer)
{
    const tp_view *view = views[viewer->view];
    if (viewer->run == APPLICATION || !view->has_run || viewer->whole.profile->run_count == 0)
        return NULL;
    const tp_run *run = &viewer->whole.profile->runs[viewer->run];
    return view->has_run(run) || !viewer->whole_states[viewer->view] ? run : NULL;
}

/* NULL when the view has nothing to show, or no memory. */
static void *state_of(tp_viewer *viewer)
{
    tp_subject subject = viewer->whole;
    subject.run = shown_run(viewer);
    if (!subject.run)
        return viewer->whole_states[viewer->view];
    void **state = &viewer->run_states[viewer->view];
    if (!*state && views[viewer->view]->has_run(subject.run))
        *state = views[viewer->view]->open(&subject);
    return *state;
}

static void close_states(void *states[VIEW_COUNT])
{
    for (int i = 0; i < VIEW_COUNT; i++) {
        if (states[i])
            views[i]->close(states[i]);
        states[i] = NULL;
    }
}

static void go_to_run(tp_viewer *viewer, int64_t run)
{
    if (run != viewer->run)
        close_states(viewer->run_states);
    viewer->run = run;
}

static void go_to_view(tp_viewer *viewer, int view)
{
    viewer->view = view;
    void *state = state_of(viewer);
    if (state && views[view]->select && viewer->chosen_run >= 0)
        views[view]->select(state, viewer->chosen_run);
}

static bool any_run_has(const tp_profile *profile, const tp_view *view)
{
    for (int64_t i = 0; view->has_run && i < profile->run_count; i++)
        if (view->has_run(&profile->runs[i]))
            return true;
    return false;
}

/* The first that has something to show; but a table's launches say less than its verdict. */
static void go_to_first_view(tp_viewer *viewer)
{
    const tp_application *application = viewer->whole.profile->application;
    for (viewer->view = 0; viewer->view < VIEW_COUNT; viewer->view++)
        if (state_of(viewer) &&
            !(views[viewer->view] == &tp_timeline_view && application &&
              tp_application_was_read(application) && !application->timeline.trace))
            return;
    viewer->view = index_of(&tp_summary_view);
}

tp_viewer *tp_viewer_open(const tp_subject *whole)
{
    tp_viewer *viewer = malloc(sizeof *viewer);
    if (!viewer)
        return NULL;
    *viewer = (tp_viewer){.whole = *whole,
                          .whole_heading = tp_heading_of_whole(whole->profile),
                          .run = whole->profile->application ? APPLICATION : 0,
                          .chosen_run = -1,
                          .prompt = TP_ACTION_COUNT};
    for (int i = 0; i < VIEW_COUNT; i++) {
        const bool has_whole = views[i]->has_whole && views[i]->has_whole(whole);
        viewer->offered[i] = has_whole || any_run_has(whole->profile, views[i]);
        if (has_whole && !(viewer->whole_states[i] = views[i]->open(whole))) {
            tp_viewer_close(viewer);
            return NULL;
        }
    }
    for (viewer->view = 0; viewer->view < VIEW_COUNT; viewer->view++)
        state_of(viewer);
    go_to_first_view(viewer);
    viewer->view_before_case = viewer->view;
    if (whole->warnings && whole->warnings[0])
        tp_error_set(&viewer->notice, "See the summary: %.*s", (int)strcspn(whole->warnings, "\n"),
                     whole->warnings);
    return viewer;
}

void tp_viewer_close(tp_viewer *viewer)
{
    close_states(viewer->run_states);
    close_states(viewer->whole_states);
    free(viewer);
}

void tp_viewer_show_progress(tp_viewer *viewer, int64_t done_bytes, int64_t total_bytes)
{
    viewer->frame.loading = true;
    viewer->frame.done_bytes = done_bytes;
    viewer->frame.total_bytes = total_bytes;
}

void tp_viewer_show_failure(tp_viewer *viewer, const char *message)
{
    viewer->frame.loading = false;
    tp_error_set(&viewer->notice, "No trace: %s", message);
}

void tp_viewer_absorb(tp_viewer *viewer, tp_viewer *fuller)
{
    for (int i = 0; i < VIEW_COUNT; i++) {
        void *replaced = viewer->whole_states[i];
        if (replaced && (!views[i]->reads_trace || !fuller->whole_states[i]))
            continue;
        if (replaced && views[i]->inherit)
            views[i]->inherit(fuller->whole_states[i], replaced);
        viewer->whole_states[i] = fuller->whole_states[i];
        fuller->whole_states[i] = replaced;
    }
    if (!viewer->offered[viewer->view])
        viewer->view = viewer->view_before_case = fuller->view;
    memcpy(viewer->offered, fuller->offered, sizeof viewer->offered);
    viewer->whole = fuller->whole;
    viewer->whole_heading = fuller->whole_heading;
    viewer->notice = fuller->notice;
    viewer->frame.loading = false;
    tp_viewer_close(fuller);
}

static tp_target target_of(tp_viewer *viewer)
{
    const void *state = state_of(viewer);
    return state && views[viewer->view]->target ? views[viewer->view]->target(state) : TP_NO_TARGET;
}

static uint64_t offered_actions(tp_viewer *viewer)
{
    const tp_profile *profile = viewer->whole.profile;
    const tp_view *view = views[viewer->view];
    const void *state = state_of(viewer);
    uint64_t actions = TP_ACTION_BIT(HELP) | TP_ACTION_BIT(QUIT);
    if (viewer->frame.tab_count > 1)
        actions |= TP_ACTION_BIT(SWITCH_VIEW) | TP_ACTION_BIT(PICK_VIEW);
    if (view->has_run && profile->run_count > !profile->application &&
        (shown_run(viewer) || view == &tp_summary_view))
        actions |= TP_ACTION_BIT(SWITCH_RUN);
    if (profile->application && (shown_run(viewer) || target_of(viewer).run >= 0))
        actions |= TP_ACTION_BIT(CASE);
    return actions | (state ? view->actions(state) : 0);
}

static void describe_frame(tp_viewer *viewer)
{
    tp_frame *frame = &viewer->frame;
    const tp_profile *profile = viewer->whole.profile;
    const tp_view *view = views[viewer->view];
    const tp_run *run = shown_run(viewer);
    frame->heading = view->heading ? view->heading(state_of(viewer))
                     : run         ? tp_heading_of_run(profile, run)
                                   : viewer->whole_heading;
    frame->tab_count = 0;
    for (int i = 0; i < VIEW_COUNT; i++) {
        if (i == viewer->view)
            frame->tab = frame->tab_count;
        if (viewer->offered[i])
            frame->tabs[frame->tab_count++] = views[i];
    }
    frame->path = strcmp(viewer->whole.path, frame->heading.title.text) ? viewer->whole.path : "";
    frame->place = (tp_label){""};
    if (run && (profile->run_count > 1 || profile->application))
        TP_TEXT_SET(frame->place.text, "%s %s of %s", profile->application ? "case" : "run",
                    tp_count_label(viewer->run + 1).text, tp_count_label(profile->run_count).text);
    frame->notice = viewer->notice.message;
    frame->actions = offered_actions(viewer);
    frame->prompt = viewer->prompt == TP_ACTION_COUNT ? NULL : tp_bindings[viewer->prompt].footer;
    frame->typed = viewer->typed;
}

static bool is_too_small(const tp_viewer *viewer)
{
    return viewer->width < LEAST_WIDTH || viewer->height < LEAST_HEIGHT;
}

static void draw_body(tp_viewer *viewer, const tp_grid *body)
{
    const tp_view *view = views[viewer->view];
    const tp_run *run = shown_run(viewer);
    void *state = state_of(viewer);
    if (viewer->helping)
        tp_frame_draw_help(view, viewer->frame.actions, &viewer->help_top, body);
    else if (state)
        view->draw(state, body);
    else if (run && view->has_run(run))
        tp_grid_paragraph(body, TP_TONE_PLAIN, "There is not enough memory for this view.");
    else if (!viewer->frame.loading)
        tp_grid_paragraph(body, TP_TONE_PLAIN, view->run_lacks);
}

void tp_viewer_draw(tp_viewer *viewer, const tp_grid *grid)
{
    tp_grid_clear(grid);
    viewer->width = grid->width;
    viewer->height = grid->height;
    if (is_too_small(viewer)) {
        tp_label message;
        TP_TEXT_SET(message.text, "Too small: enlarge to %dx%d, or q to quit.", LEAST_WIDTH,
                    LEAST_HEIGHT);
        tp_grid_paragraph(grid, TP_TONE_PLAIN, message.text);
        return;
    }
    const tp_grid body = tp_grid_rows(grid, TP_HEADER_ROWS, grid->height - TP_HEADER_ROWS - 1);
    describe_frame(viewer);
    draw_body(viewer, &body);
    tp_frame_draw(&viewer->frame, grid);
}

/* From a selection to the summary of its case, and from any case back. */
static void follow_case(tp_viewer *viewer)
{
    const bool goes_back = shown_run(viewer);
    if (!goes_back)
        viewer->view_before_case = viewer->view;
    go_to_run(viewer, goes_back ? APPLICATION : target_of(viewer).run);
    viewer->view = goes_back ? viewer->view_before_case : index_of(&tp_summary_view);
}

/* To the launch if the whole has a timeline, else to the run's own, else to its summary. */
static void open_target(tp_viewer *viewer)
{
    const tp_profile *profile = viewer->whole.profile;
    const tp_target target = target_of(viewer);
    const int timeline = index_of(&tp_timeline_view);
    void *launches = viewer->whole_states[timeline];
    if (launches && tp_timeline_view.reveal(launches, target)) {
        go_to_run(viewer, profile->application ? APPLICATION : viewer->run);
        viewer->view = timeline;
    } else if (target.run >= 0) {
        viewer->view_before_case = viewer->view;
        go_to_run(viewer, target.run);
        viewer->view = tp_timeline_view.has_run(&profile->runs[target.run])
                           ? timeline
                           : index_of(&tp_summary_view);
    }
}

/* Without an application there is always a current run, and it follows the selection. */
static void note_selection(tp_viewer *viewer, int64_t run_before)
{
    const int64_t run = target_of(viewer).run;
    if (run < 0 || run == run_before)
        return;
    viewer->chosen_run = run;
    if (!viewer->whole.profile->application)
        go_to_run(viewer, run);
}

static void switch_run(tp_viewer *viewer, int direction)
{
    const int64_t first = viewer->whole.profile->application ? APPLICATION : 0;
    const int64_t count = viewer->whole.profile->run_count - first;
    go_to_run(viewer, first + (viewer->run - first + direction + count) % count);
    viewer->chosen_run = viewer->run;
}

static void pick_tab(tp_viewer *viewer, int tab)
{
    if (tab >= 0 && tab < viewer->frame.tab_count)
        go_to_view(viewer, index_of(viewer->frame.tabs[tab]));
}

static void perform(tp_viewer *viewer, tp_action action, int direction)
{
    const tp_frame *frame = &viewer->frame;
    const int64_t run_before = target_of(viewer).run;
    switch (action) {
    case TP_ACTION_SWITCH_RUN:
        switch_run(viewer, direction);
        break;
    case TP_ACTION_CASE:
        follow_case(viewer);
        break;
    case TP_ACTION_OPEN:
        open_target(viewer);
        break;
    case TP_ACTION_SWITCH_VIEW:
        pick_tab(viewer, (frame->tab + direction + frame->tab_count) % frame->tab_count);
        break;
    case TP_ACTION_SEARCH:
    case TP_ACTION_FILTER:
        viewer->prompt = action;
        viewer->typed[0] = '\0';
        views[viewer->view]->query(state_of(viewer), "", false);
        break;
    case TP_ACTION_HELP:
        viewer->helping = true;
        viewer->help_top = 0;
        break;
    case TP_ACTION_QUIT:
    case TP_ACTION_COUNT:
        break;
    default:
        views[viewer->view]->act(state_of(viewer), action, direction);
        note_selection(viewer, run_before);
    }
}

static void type(tp_viewer *viewer, int key)
{
    char *typed = viewer->typed;
    size_t length = strlen(typed);
    const int64_t run_before = target_of(viewer).run;
    if (key == TP_KEY_ESCAPE || key == CONTROL_U) {
        length = 0;
    } else if (key == TP_KEY_BACKSPACE || key == '\b') {
        while (length > 0 && (typed[--length] & 0xC0) == 0x80) /* The rest of a UTF-8 character. */
            ;
    } else if (key >= ' ' && key < TP_KEY_UP && length + 1 < sizeof viewer->typed) {
        typed[length++] = (char)key;
    }
    typed[length] = '\0';
    if (key == TP_KEY_ESCAPE || key == '\n')
        viewer->prompt = TP_ACTION_COUNT;
    views[viewer->view]->query(state_of(viewer), typed, key == '\n');
    note_selection(viewer, run_before);
}

static void press_in_help(tp_viewer *viewer, int key)
{
    int direction;
    const tp_action action = tp_action_of_key(key, TP_SCROLLING_ACTIONS, &direction);
    if (action == TP_ACTION_COUNT)
        viewer->helping = false;
    else
        viewer->help_top += tp_scrolling_step(action, direction, viewer->height / 2, INT16_MAX);
}

bool tp_viewer_press(tp_viewer *viewer, int key)
{
    int direction;
    if (is_too_small(viewer))
        return tp_action_of_key(key, TP_ACTION_BIT(QUIT), &direction) != TP_ACTION_QUIT;
    viewer->notice.message[0] = '\0';
    if (viewer->prompt != TP_ACTION_COUNT) {
        type(viewer, key);
        return true;
    }
    const tp_action action = tp_action_of_key(key, viewer->frame.actions, &direction);
    if (viewer->helping)
        press_in_help(viewer, key);
    else if (action == TP_ACTION_PICK_VIEW)
        pick_tab(viewer, key - '1');
    else
        perform(viewer, action, direction);
    return action != TP_ACTION_QUIT;
}

static void point_in_view(tp_viewer *viewer, tp_mouse mouse)
{
    const tp_view *view = views[viewer->view];
    void *state = state_of(viewer);
    const int64_t run_before = target_of(viewer).run;
    tp_action action = mouse.gesture == TP_MOUSE_WHEEL ? TP_ACTION_MOVE_ROW : TP_ACTION_COUNT;
    mouse.y -= TP_HEADER_ROWS;
    if (state && view->point)
        action = view->point(state, mouse);
    note_selection(viewer, run_before);
    if (viewer->frame.actions >> action & 1)
        perform(viewer, action, mouse.direction);
}

/* A hint's first key is pressed from its first column, and its second from the others. */
static bool click_hint(tp_viewer *viewer, int x)
{
    const tp_action action = tp_frame_hint_at(&viewer->frame, viewer->width, x);
    if (action == TP_ACTION_COUNT)
        return true;
    const tp_binding *binding = &tp_bindings[action];
    const bool two_keys = binding->footer_keys[1] == '/';
    const bool second =
        two_keys && tp_frame_hint_at(&viewer->frame, viewer->width, x - 1) == action;
    return tp_viewer_press(viewer, binding->forth[0] ? binding->footer_keys[second ? 2 : 0]
                                                     : binding->back[0]);
}

bool tp_viewer_point(tp_viewer *viewer, tp_mouse mouse)
{
    const bool pressed = mouse.gesture == TP_MOUSE_PRESS, wheeled = mouse.gesture == TP_MOUSE_WHEEL;
    if (is_too_small(viewer))
        return true;
    if (pressed && viewer->prompt != TP_ACTION_COUNT)
        viewer->prompt = TP_ACTION_COUNT;
    if (pressed)
        viewer->dragging =
            !viewer->helping && mouse.y >= TP_HEADER_ROWS && mouse.y < viewer->height - 1;
    if (pressed && mouse.y == viewer->height - 1)
        return viewer->frame.prompt || click_hint(viewer, mouse.x);
    if (viewer->helping) {
        viewer->help_top += mouse.direction;
        viewer->helping = !pressed;
    } else if (pressed && mouse.y == TP_TABS_ROW) {
        pick_tab(viewer, tp_frame_tab_at(&viewer->frame, viewer->width, mouse.x));
    } else if (wheeled || viewer->dragging) {
        point_in_view(viewer, mouse);
    }
    return true;
}
