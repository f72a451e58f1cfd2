/* text_event.c: the columns that come before an event's own fields.
 *
 *     task name-TID  ( TGID) [CPU] flags  SECONDS.FRACTION: event: fields
 *     task name-TID   CPUflags  SECONDS.FRACTION: event: fields           trace-cmd report -l
 *
 * TGID and flags are optional. A task's name and a marker's text can hold anything, so the line is
 * read leftwards from the first thing that looks like a time and has the other columns before it.
 */
#include "import/text_event.h"

#include "trace/tracker.h"

enum {
    NS_DIGITS = 9,
    NS_PER_S = 1000000000,
    MAX_DIGITS = 19, /* fit in 64 bits */
    TASK_COLUMNS = 16,
    INTERRUPT_FLAG = 2, /* after those for interrupts off and for need-resched */
};

/* The part of a line that is still to be read, from its end. */
typedef struct {
    char *start, *end;
} unread;

static bool take_char(unread *rest, char wanted)
{
    bool is_there = rest->end > rest->start && rest->end[-1] == wanted;
    rest->end -= is_there;
    return is_there;
}

static size_t take_all(unread *rest, char wanted)
{
    size_t count = 0;
    while (take_char(rest, wanted))
        count++;
    return count;
}

static void take_blanks(unread *rest)
{
    while (take_char(rest, ' ') || take_char(rest, '\t')) {
    }
}

/* Returns the number of digits. */
static unsigned take_number(unread *rest, uint64_t *value)
{
    unsigned count = 0;
    *value = 0;
    for (uint64_t unit = 1;
         count < MAX_DIGITS && rest->end > rest->start && g_ascii_isdigit(rest->end[-1]);
         unit *= 10, count++)
        *value += unit * (uint64_t)(*--rest->end - '0');
    return count;
}

static bool take_time(unread *rest, wl_text_event *parsed)
{
    uint64_t fraction = 0;
    uint64_t seconds = 0;
    unsigned digits = take_number(rest, &fraction);
    parsed->counts_ticks = !take_char(rest, '.');
    if (!parsed->counts_ticks &&
        (digits > NS_DIGITS || !take_number(rest, &seconds) || seconds >= INT64_MAX / NS_PER_S))
        return false;
    for (unsigned i = digits; i < NS_DIGITS; i++)
        fraction *= 10;
    parsed->event.time_ns = seconds * NS_PER_S + fraction;
    return digits > 0;
}

static bool take_cpu_and_flags(unread *rest, wl_trace_event *event)
{
    take_blanks(rest);
    const char *flags_end = rest->end;
    while (rest->end > rest->start && (g_ascii_isalnum(rest->end[-1]) || rest->end[-1] == '.'))
        rest->end--;
    char *flags = rest->end;
    take_blanks(rest);
    uint64_t cpu = 0;
    if (take_char(rest, ']')) {
        if (!take_number(rest, &cpu) || !take_char(rest, '['))
            return false;
    } else {
        if (!g_ascii_isdigit(*flags))
            return false;
        cpu = g_ascii_strtoull(flags, &flags, 10);
        if (flags_end - flags <= INTERRUPT_FLAG)
            return false;
    }
    event->cpu = (uint32_t)cpu;
    event->is_in_interrupt =
        flags_end - flags > INTERRUPT_FLAG && strchr("hHszZ", flags[INTERRUPT_FLAG]);
    return cpu < WL_TRACKER_MAX_CPUS;
}

static bool take_ids(unread *rest, wl_text_event *parsed)
{
    uint64_t tgid = 0;
    uint64_t tid = 0;
    take_blanks(rest);
    if (take_char(rest, ')')) {
        if (!take_number(rest, &tgid))
            take_all(rest, '-');
        take_blanks(rest);
        if (!take_char(rest, '('))
            return false;
        take_blanks(rest);
    }
    if (!take_number(rest, &tid) || !take_char(rest, '-'))
        return false;
    parsed->event.tid = (uint32_t)tid;
    parsed->tgid = (uint32_t)tgid;
    return tid <= INT32_MAX && tgid <= INT32_MAX;
}

/* Returns NULL, and leaves the text as it is, if it does not start like an event. */
static const char *cut_name(char *text, char **fields)
{
    char *end = text;
    while (g_ascii_isalnum(*end) || *end == '_' || *end == '.')
        end++;
    *fields = end + strlen(end);
    if (g_str_has_prefix(text, "<stack trace>"))
        return "kernel_stack";
    if (g_str_has_prefix(text, "<user stack trace>"))
        return "user_stack";
    if (end == text)
        return NULL;
    if (g_str_has_prefix(end, " <-"))
        return "function";
    if (*end == ':')
        *fields = end + 1 + strspn(end + 1, " \t");
    else if (*end != '(' && !g_str_has_prefix(end, " ->")) /* a system call, or its return */
        return NULL;
    *end = '\0';
    return text;
}

/* trace-cmd puts "INSTANCE: " before the task's padded name. */
static const char *cut_task(unread rest)
{
    *rest.end = '\0';
    if (rest.end - rest.start <= TASK_COLUMNS || !strstr(rest.start, ": "))
        return rest.start;
    const char *padded = rest.end - TASK_COLUMNS;
    return padded + strspn(padded, " ");
}

bool wl_parse_event_line(char *line, wl_text_event *parsed)
{
    *parsed = (wl_text_event){0};
    for (char *colon = line; (colon = strchr(colon, ':')); colon++) {
        unread rest = {line, colon};
        if (!take_time(&rest, parsed) || !take_cpu_and_flags(&rest, &parsed->event) ||
            !take_ids(&rest, parsed))
            continue;
        parsed->name = cut_name(colon + 1 + strspn(colon + 1, " \t"), &parsed->fields);
        if (!parsed->name)
            return false;
        parsed->task = cut_task(rest);
        parsed->event.point = wl_find_tracepoint(parsed->name);
        return true;
    }
    return false;
}
