/* query.c: what a user asks of a profile. */
#include "profile/query.h"

#include <math.h>

#include "base/error.h"
#include "base/short_name.h"

#define MOST_SECONDS 1e9

static void clear_filter(void *filter)
{
    g_free(((wl_filter *)filter)->pattern);
}

wl_query *wl_query_new(void)
{
    wl_query *query = g_new0(wl_query, 1);
    query->filters = g_array_new(FALSE, FALSE, sizeof(wl_filter));
    g_array_set_clear_func(query->filters, clear_filter);
    query->to_ns = UINT64_MAX;
    return query;
}

void wl_query_free(wl_query *query)
{
    g_array_unref(query->filters);
    g_free(query->function);
    g_free(query);
}

bool wl_query_group_by(wl_query *query, const char *keys, GError **error)
{
    g_auto(GStrv) names = g_strsplit(keys, ",", -1);
    bool has_file = g_strv_contains((const char *const *)names, "file");
    for (char **name = names; *name; name++) {
        /* Line 10 of two files is not one line. */
        bool needs_file = !has_file && strcmp(g_strstrip(*name), "line") == 0;
        if (!wl_key_list_add(&query->by, needs_file ? "file,line" : *name, error))
            return false;
    }
    return true;
}

bool wl_query_add_filter(wl_query *query, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return wl_fail(error, WL_ERROR_USAGE,
                       "the filter '%s' is not KEY=VALUE or KEY!=VALUE, as in module='libc*'",
                       text);
    wl_filter filter = {.is_negated = equals[-1] == '!'};
    g_autofree char *name = g_strndup(text, (size_t)(equals - text) - filter.is_negated);
    filter.is_anywhere_in_stack = strcmp(g_strstrip(name), "stack") == 0;
    filter.key = wl_find_key(filter.is_anywhere_in_stack ? "function" : name, error);
    if (!filter.key)
        return false;
    const char *pattern = equals + 1;
    if (filter.key->kind == WL_KEY_NUMBER && pattern[strspn(pattern, G_CSET_DIGITS "*")])
        return wl_fail(error, WL_ERROR_USAGE,
                       "%s is a number, not '%s'; for several values, repeat --filter", name,
                       pattern);
    filter.pattern = g_strdup(pattern);
    g_array_append_val(query->filters, filter);
    return true;
}

/* Empty text leaves the time as it is. */
static bool parse_seconds(const char *text, uint64_t *time_ns)
{
    char *end = NULL;
    double seconds = g_ascii_strtod(text, &end);
    bool is_valid = !*end && seconds >= 0;
    if (is_valid && *text)
        *time_ns = (uint64_t)llround(MIN(seconds, MOST_SECONDS) * 1e9);
    return is_valid;
}

bool wl_query_set_time(wl_query *query, const char *text, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    if (g_strv_length(ends) != 2 || !parse_seconds(ends[0], &query->from_ns) ||
        !parse_seconds(ends[1], &query->to_ns) || query->from_ns >= query->to_ns)
        return wl_fail(error, WL_ERROR_USAGE,
                       "'%s' is not a time range; give seconds from the start, the earlier first, "
                       "as in 1.5:3, or leave one end open, as in 2:",
                       text);
    return true;
}

uint64_t wl_query_elapsed_ns(const wl_query *query, const wl_profile *profile)
{
    return MIN(query->to_ns, profile->elapsed_ns) - MIN(query->from_ns, profile->elapsed_ns);
}

/* One thing counts where it began; many are taken to be spread evenly. */
static uint32_t clip_count(const wl_event *event, uint32_t count, uint64_t from_ns,
                           uint64_t part_ns)
{
    if (count == WL_NO_VALUE)
        return count;
    if (count == 1)
        return event->start_ns == from_ns;
    return (uint32_t)lround((double)count * (double)part_ns / (double)event->duration_ns);
}

uint64_t wl_query_suspended_ns(const wl_query *query, const wl_profile *profile)
{
    uint64_t suspended_ns = 0;
    for (guint i = 0; i < profile->suspensions->len; i++) {
        const wl_suspension *suspension = &g_array_index(profile->suspensions, wl_suspension, i);
        wl_event event = {.start_ns = suspension->start_ns, .duration_ns = suspension->duration_ns};
        suspended_ns += wl_query_clip(query, &event) ? event.duration_ns : 0;
    }
    return suspended_ns;
}

bool wl_query_clip(const wl_query *query, wl_event *event)
{
    uint64_t end_ns = event->start_ns + event->duration_ns;
    if (event->start_ns >= query->from_ns && end_ns < query->to_ns)
        return true;
    uint64_t from_ns = MAX(event->start_ns, query->from_ns);
    uint64_t to_ns = MIN(end_ns, query->to_ns);
    if (from_ns >= to_ns)
        return false;
    uint64_t part_ns = to_ns - from_ns;
    if (event->weight != WL_UNKNOWN)
        event->weight = (uint64_t)((unsigned __int128)event->weight * part_ns / event->duration_ns);
    event->count = clip_count(event, event->count, from_ns, part_ns);
    event->wakeups = clip_count(event, event->wakeups, from_ns, part_ns);
    event->start_ns = from_ns;
    event->duration_ns = to_ns - from_ns;
    return true;
}

static bool path_matches(const char *path, const char *pattern)
{
    for (const char *end = path; end; end = strchr(end + 1, '/'))
        if (*end == '\0' || g_pattern_match_simple(pattern, end == path ? end : end + 1))
            return *end != '\0';
    return false;
}

static bool symbol_matches(const char *name, const char *pattern)
{
    if (g_pattern_match_simple(pattern, name))
        return true;
    if (!strpbrk(name, "(<"))
        return false;
    g_autofree char *short_name = wl_short_name(name);
    g_autoptr(GString) bare = g_string_new(short_name);
    g_string_replace(bare, "<>", "", 0);
    return g_pattern_match_simple(pattern, short_name) ||
           g_pattern_match_simple(pattern, bare->str);
}

bool wl_key_matches(const wl_profile *profile, const wl_key *key, uint32_t value,
                    const char *pattern)
{
    if (value == WL_NO_VALUE)
        return false;
    if (key->kind == WL_KEY_NUMBER) {
        g_autofree char *number = g_strdup_printf("%u", value);
        return g_pattern_match_simple(pattern, number);
    }
    const char *text = wl_profile_text(profile, value);
    if (key->kind == WL_KEY_SYMBOL)
        return symbol_matches(text, pattern);
    return key->kind == WL_KEY_PATH ? path_matches(text, pattern)
                                    : g_pattern_match_simple(pattern, text);
}
