/* text_fields.c: an event's own fields, as text. Most are "key=value", named as in its format. */
#include <errno.h>

#include "import/text_event.h"

/* Where the value starts. A task's name can look like a field, but comes before the numbers. */
static char *find_value(char *fields, const char *key, bool wants_last)
{
    size_t length = strlen(key);
    char *value = NULL;
    for (char *at = fields; (wants_last || !value) && (at = strstr(at, key)); at++)
        if ((at == fields || at[-1] == ' ') && at[length] == '=')
            value = at + length + 1;
    return value;
}

static bool read_number(const char *text, unsigned base, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = g_ascii_strtoull(text, &end, base);
    /* Every decimal field has 32 bits, and some tools print them signed. */
    if (base == 10 && *text == '-')
        *number = (uint32_t)*number;
    return end > text && (*end == ' ' || !*end) && !errno && (base != 10 || *number <= UINT32_MAX);
}

static bool read_field(const char *key, const char *value, uint64_t *number)
{
    if (!value)
        return false;
    if (!g_str_has_suffix(key, "timer"))
        return read_number(value, 10, number);
    if (read_number(value, 16, number))
        return true;
    /* The kernel hides addresses early in boot, so that timers cannot be told apart. */
    *number = 0;
    return g_str_has_prefix(value, "(");
}

/* "name+0x0/0x40 [module]"; NULL for a bare address. */
static const char *cut_function(char *value)
{
    value[strcspn(value, " +/")] = '\0';
    return g_ascii_isdigit(*value) || g_str_has_prefix(value, "ffff") ? NULL : value;
}

static bool read_keyed(char *fields, wl_trace_event *event)
{
    const wl_tracepoint *point = event->point;
    char *numbers[WL_TRACE_FIELDS] = {0};
    char *texts[WL_TRACE_FIELDS] = {0};
    for (size_t i = 0; i < WL_TRACE_FIELDS; i++) {
        texts[i] = point->texts[i] ? find_value(fields, point->texts[i], false) : NULL;
        if (!point->numbers[i])
            continue;
        numbers[i] = find_value(fields, point->numbers[i], true);
        if (!read_field(point->numbers[i], numbers[i], &event->numbers[i]))
            return false;
    }
    for (size_t i = 0; i < WL_TRACE_FIELDS; i++) {
        if (!texts[i])
            continue;
        /* A name may hold spaces. It runs up to its number, or else to the end of the line. */
        if (numbers[i] && numbers[i] > texts[i])
            *(numbers[i] - strlen(point->numbers[i]) - strlen(" =")) = '\0';
        event->texts[i] =
            strcmp(point->texts[i], "function") == 0 ? cut_function(texts[i]) : texts[i];
    }
    return true;
}

/* "NAME:TID [PRIORITY] ...", from trace-cmd's scheduler plugin. */
static bool read_short_task(char *text, wl_trace_event *event, size_t i)
{
    const char *priority = g_strrstr(text, " [");
    char *colon = priority ? g_strrstr_len(text, priority - text, ":") : NULL;
    if (!colon || !read_number(colon + 1, 10, &event->numbers[i]))
        return false;
    *colon = '\0';
    event->texts[i] = text;
    return true;
}

static bool read_short_switch(char *fields, wl_trace_event *event)
{
    static const char arrow[] = " ==> ";
    char *middle = strstr(fields, arrow);
    if (!middle)
        return false;
    *middle = '\0';
    return read_short_task(fields, event, 0) && read_short_task(middle + strlen(arrow), event, 1);
}

/* "(REASON)" */
static void read_reason(char *fields, wl_trace_event *event)
{
    if (fields[0] != '(' || !g_str_has_suffix(fields, ")"))
        return;
    fields[strlen(fields) - 1] = '\0';
    const char *reason = fields + 1;
    bool is_address = !reason[strspn(reason, "0123456789abcdefx")];
    event->texts[0] = is_address ? NULL : reason;
}

bool wl_parse_event_fields(char *fields, wl_trace_event *event)
{
    switch (event->point->type) {
    case WL_TRACE_SWITCH:
        return read_keyed(fields, event) || read_short_switch(fields, event);
    case WL_TRACE_WAKING:
    case WL_TRACE_WOKEN:
        return read_keyed(fields, event) || read_short_task(fields, event, 0);
    case WL_TRACE_IPI:
        read_reason(fields, event);
        return true;
    case WL_TRACE_TIMER_START:
        if (!read_keyed(fields, event))
            return false;
        if (!event->numbers[0]) /* its owner would be blamed for every hidden timer */
            event->point = NULL;
        return true;
    default:
        return read_keyed(fields, event);
    }
}
