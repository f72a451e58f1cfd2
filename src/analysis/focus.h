/* focus.h: the function that a view is about: those that --function names, or else the hottest. */
#pragma once

#include "analysis/table.h"
#include "profile/grouping.h"

typedef struct {
    const wl_profile *profile;
    GHashTable *functions; /* text ids; empty if nothing was sampled */
    char *name;            /* for a title; NULL if there is no function */
    const char *picked;    /* the whole name of the hottest; NULL if the user named one */
    char *passed_over;     /* a hotter function of lower rank, or NULL */
} wl_focus;

/* What makes a function a good choice when the user names none. Higher is better. */
typedef int (*wl_focus_rank)(const wl_profile *profile, const wl_location *location);

/* Fails, with a suggestion, if the user names a function that no stack holds. `rank` may be NULL.
 */
wl_focus *wl_focus_new(const wl_grouping *grouping, const wl_query *query, wl_focus_rank rank,
                       GError **error);
void wl_focus_free(wl_focus *focus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_focus, wl_focus_free)

/* Tells of the function that was passed over, and what that lacks. */
void wl_focus_add_note(const wl_focus *focus, wl_report *report, const char *lacks);

bool wl_focus_has(const wl_focus *focus, uint32_t location);

/* The first and the last position in a stack's locations that is in focus, or -1. */
int wl_focus_innermost(const wl_focus *focus, const GArray *locations);
int wl_focus_outermost(const wl_focus *focus, const GArray *locations);
