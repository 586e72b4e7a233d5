/* Drives a headless Chromium over its DevTools pipe, with a real pointer and real keys. One browser
 * serves a test program: give cmocka browser_start and browser_stop. */
#ifndef TESTS_PAGES_BROWSER_H
#define TESTS_PAGES_BROWSER_H

#include <cJSON.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text.h"
#include "tests/support/program.h"

static struct {
    pid_t pid;
    FILE *commands, *answers;
    char session[64];
    int last_id;
    cJSON *answer;
    /* Since the page was opened. A complaint is an exception, or a breach of its policy. */
    int request_count, complaint_count;
    char complaint[1024];
} browser;

/* The script ends with 127 where there is no browser. The browser's own traffic is turned off. */
static const char browser_script[] =
    "program=$(command -v chromium || command -v chromium-browser) || exit 127\n"
    "home=$(mktemp -d) && cd \"$home\" || exit\n"
    "[ \"$(id -u)\" != 0 ] || set -- --no-sandbox\n"
    "HOME=$home XDG_CACHE_HOME=$home XDG_CONFIG_HOME=$home \"$program\" \"$@\" --headless "
    "--remote-debugging-pipe --user-data-dir=\"$home\" --window-size=1280,2400 --disable-gpu "
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync about:blank </dev/null >/dev/null 2>&1\n"
    "rm -rf \"$home\"";

static inline int browser_start(__attribute__((unused)) void **state)
{
    enum { COMMANDS_FD = 3, ANSWERS_FD = 4 };
    int commands[2], answers[2];
    posix_spawn_file_actions_t actions;
    if (pipe2(commands, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
        return -1;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, commands[0], COMMANDS_FD);
    posix_spawn_file_actions_adddup2(&actions, answers[1], ANSWERS_FD);
    char *argv[] = {"sh", "-c", (char *)browser_script, NULL};
    const int failure = posix_spawnp(&browser.pid, "sh", &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(commands[0]);
    close(answers[1]);
    browser.commands = fdopen(commands[1], "w");
    browser.answers = fdopen(answers[0], "r");
    signal(SIGPIPE, SIG_IGN);
    return failure;
}

/* It quits when its pipe closes. */
static inline int browser_stop(__attribute__((unused)) void **state)
{
    fclose(browser.commands);
    const bool ended = waitpid(browser.pid, NULL, 0) == browser.pid;
    fclose(browser.answers);
    cJSON_Delete(browser.answer);
    return ended ? 0 : -1;
}

static inline const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const char *text_member(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? text : "";
}

static inline void browser_read_message(void)
{
    char *text = NULL;
    size_t room;
    const bool has_read = getdelim(&text, &room, '\0', browser.answers) > 0;
    cJSON_Delete(browser.answer);
    browser.answer = has_read ? cJSON_Parse(text) : NULL;
    const char *event = text_member(browser.answer, "method");
    browser.request_count += strcmp(event, "Network.requestWillBeSent") == 0;
    if (strcmp(event, "Runtime.exceptionThrown") == 0 || strcmp(event, "Log.entryAdded") == 0) {
        browser.complaint_count++;
        TP_TEXT_SET(browser.complaint, "%s", text);
    }
    free(text);
    require(browser.answer, "Chromium ended");
}

/* `format` gives the members of its parameters. The result is valid until the next call. */
__attribute__((format(printf, 2, 3))) static inline const cJSON *
browser_call(const char *method, const char *format, ...)
{
    fprintf(browser.commands, "{\"id\":%d,\"method\":\"%s\",", ++browser.last_id, method);
    if (browser.session[0])
        fprintf(browser.commands, "\"sessionId\":\"%s\",", browser.session);
    fputs("\"params\":{", browser.commands);
    va_list args;
    va_start(args, format);
    vfprintf(browser.commands, format, args);
    va_end(args);
    fwrite("}}", 1, sizeof "}}", browser.commands);
    fflush(browser.commands);
    do
        browser_read_message();
    while (cJSON_GetNumberValue(member(browser.answer, "id")) != browser.last_id);
    require(member(browser.answer, "result"), "%s: %s", method,
            text_member(member(browser.answer, "error"), "message"));
    return member(browser.answer, "result");
}

/* The value of JavaScript as text, once the page has drawn. It may use $ and $$ as the console
 * does, and texts(selector) for the texts of all that match, joined by '|'. */
__attribute__((format(printf, 1, 2))) static inline const char *evaluate(const char *format, ...)
{
    char expression[2048], script[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(expression, sizeof expression, format, args);
    va_end(args);
    TP_TEXT_SET(script,
                "(async () => { const $ = (s) => document.querySelector(s);"
                "const $$ = (s) => [...document.querySelectorAll(s)];"
                "const texts = (s) => $$(s).map((e) => e.textContent).join('|');"
                "for (const _ of 'ab') await new Promise(requestAnimationFrame);"
                "return String(await (%s)); })()",
                expression);
    cJSON *string = cJSON_CreateString(script);
    char *quoted = cJSON_PrintUnformatted(string);
    const cJSON *result =
        browser_call("Runtime.evaluate", "\"expression\":%s,\"awaitPromise\":true", quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
    require(!member(result, "exceptionDetails"), "%s: %s", expression,
            text_member(member(result, "result"), "description"));
    return text_member(member(result, "result"), "value");
}

#define assert_page(expression, expected) assert_string_equal(evaluate("%s", expression), expected)
#define assert_page_has(expression, part) assert_part(evaluate("%s", expression), part)

static inline void assert_part(const char *text, const char *part)
{
    assert_contains(text, part);
}

/* Call it before allocating anything, since skipping leaves the test at once. */
static inline void need_program(const char *lookup, const char *package)
{
    if (tp_test_shell("%s", lookup).status == 0)
        return;
    printf("Skipped: reports in a browser, which need the package %s\n", package);
    skip();
}

static inline void need_browser(void)
{
    need_program("command -v chromium || command -v chromium-browser", "chromium");
}

static inline void browser_attach(void)
{
    tp_label target;
    TP_TEXT_SET(
        target.text, "%s",
        text_member(browser_call("Target.createTarget", "\"url\":\"about:blank\""), "targetId"));
    const cJSON *attached =
        browser_call("Target.attachToTarget", "\"targetId\":\"%s\",\"flatten\":true", target.text);
    TP_TEXT_SET(browser.session, "%s", text_member(attached, "sessionId"));
    static const char *const feeds[] = {"Page.enable", "Network.enable", "Runtime.enable",
                                        "Log.enable"};
    for (int i = 0; i < TP_COUNT(feeds); i++)
        browser_call(feeds[i], "%s", "");
}

/* A file of the test's folder. */
static inline void browser_open(const char *file)
{
    char folder[PATH_MAX];
    require(getcwd(folder, sizeof folder), "no working directory");
    if (!browser.session[0])
        browser_attach();
    browser.request_count = browser.complaint_count = 0;
    browser_call("Page.navigate", "\"url\":\"file://%s/%s\"", folder, file);
    while (strcmp(text_member(browser.answer, "method"), "Page.loadEventFired") != 0)
        browser_read_message();
}

/* The page asked for nothing but itself, and nothing went wrong in it. */
static inline void assert_page_was_quiet(void)
{
    evaluate("0");
    require(browser.complaint_count == 0, "%s", browser.complaint);
    assert_int_equal(browser.request_count, 1);
}

typedef struct {
    double x, y;
} point;

/* Scrolls the element into view, and gives its top left corner. */
static inline point corner_of(const char *selector)
{
    char *rest;
    evaluate("$(`%s`).scrollIntoView({block: 'center'})", selector);
    const char *text =
        evaluate("(({x, y}) => x + ' ' + y)($(`%s`).getBoundingClientRect())", selector);
    const double x = strtod(text, &rest);
    return (point){x, strtod(rest, NULL)};
}

static inline void mouse(const char *type, point at, const char *more)
{
    browser_call("Input.dispatchMouseEvent", "\"type\":\"%s\",\"x\":%f,\"y\":%f%s", type, at.x,
                 at.y, more);
}

static inline void drag(point from, point to)
{
    static const char left_button[] = ",\"button\":\"left\",\"clickCount\":1";
    mouse("mouseMoved", from, "");
    mouse("mousePressed", from, left_button);
    mouse("mouseMoved", to, left_button);
    mouse("mouseReleased", to, left_button);
}

static inline void click(const char *selector)
{
    const point corner = corner_of(selector), inside = {corner.x + 4, corner.y + 4};
    drag(inside, inside);
}

static inline void type_keys(const char *keys)
{
    for (; *keys; keys++)
        browser_call("Input.dispatchKeyEvent",
                     "\"type\":\"keyDown\",\"key\":\"%c\",\"text\":\"%c\"", *keys, *keys);
}

#endif
