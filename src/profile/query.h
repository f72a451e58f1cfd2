/* query.h: what a user asks of a profile. */
#pragma once

#include "profile/keys.h"

/* A filter on a place in the stack tests where the event happened, which is its innermost frame;
 * "stack=FUNCTION" tests every frame. */
typedef struct {
    const wl_key *key;
    bool is_anywhere_in_stack;
    bool is_negated;
    char *pattern;
} wl_filter;

typedef struct {
    wl_key_list by; /* empty for the view's own */
    /* An event must match one "=" filter of each key that has any, and every "!=" filter. */
    GArray *filters; /* wl_filter */
    uint64_t from_ns, to_ns;
    char *function; /* may be NULL */
    bool hides_inlined;
    const struct wl_metric *metric;           /* NULL is CPU time */
    const struct wl_power_model *power_model; /* borrowed; NULL unless the user gave one */
} wl_query;

wl_query *wl_query_new(void);
void wl_query_free(wl_query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_query, wl_query_free)

/* These take what a user types: "KEY,...", "KEY=VALUE" or "KEY!=VALUE", and "FROM_S:TO_S". */
bool wl_query_group_by(wl_query *query, const char *keys, GError **error);
bool wl_query_add_filter(wl_query *query, const char *text, GError **error);
bool wl_query_set_time(wl_query *query, const char *text, GError **error);

/* The length of the part of the run that the time range covers. */
uint64_t wl_query_elapsed_ns(const wl_query *query, const wl_profile *profile);

/* How much of that the machine was suspended. */
uint64_t wl_query_suspended_ns(const wl_query *query, const wl_profile *profile);

/* Cuts an event down to the time range. Fails if nothing of it is inside. */
bool wl_query_clip(const wl_query *query, wl_event *event);

/* Whether a pattern, in which "*" is any text, describes a value of a key. */
bool wl_key_matches(const wl_profile *profile, const wl_key *key, uint32_t value,
                    const char *pattern);
