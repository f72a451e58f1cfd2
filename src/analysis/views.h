/* views.h: the table of views. A view turns a profile and a query into tables, with no I/O. */
#pragma once

#include "analysis/table.h"
#include "profile/query.h"

typedef bool (*wl_view_builder)(const wl_profile *profile, const wl_query *query, wl_report *report,
                                GError **error);

typedef enum {
    WL_VIEW_TAKES_KEYS = 1 << 0,
    WL_VIEW_TAKES_FUNCTION = 1 << 1,
    /* These tell the caller what to resolve first, if the result does not hold it. */
    WL_VIEW_SHOWS_SOURCE = 1 << 2,
    WL_VIEW_SHOWS_CODE = 1 << 3,
    WL_VIEW_SHOWS_SAMPLES = 1 << 4, /* so it needs the notes on how good they are */
    WL_VIEW_SHOWS_WAKEUPS = 1 << 5,
    WL_VIEW_TAKES_METRIC = 1 << 6,
    /* It would say the same if like events were merged, meters' readings and models apart. */
    WL_VIEW_ONLY_SUMS = 1 << 7,
} wl_view_trait;

typedef struct {
    const char *name;
    const char *description;
    wl_view_builder build;
    unsigned traits;
} wl_view;

extern const wl_view wl_views[];
extern const size_t wl_view_count;

/* The view's tables, then notes on how far to trust them. */
wl_report *wl_run_view(const wl_view *view, const wl_profile *profile, const wl_query *query,
                       GError **error);

/* The weight (uint64_t by frame number) of the frames whose code the asm view would show. */
GArray *wl_asm_frame_weights(const wl_profile *profile, const wl_query *query);

/* These are in folders of their own. */
bool wl_view_energy(const wl_profile *profile, const wl_query *query, wl_report *report,
                    GError **error);
bool wl_view_platform(const wl_profile *profile, const wl_query *query, wl_report *report,
                      GError **error);

/* Each is in the file view_NAME.c; callers shares the tree's. */
bool wl_view_summary(const wl_profile *profile, const wl_query *query, wl_report *report,
                     GError **error);
bool wl_view_hotspots(const wl_profile *profile, const wl_query *query, wl_report *report,
                      GError **error);
bool wl_view_tree(const wl_profile *profile, const wl_query *query, wl_report *report,
                  GError **error);
bool wl_view_callers(const wl_profile *profile, const wl_query *query, wl_report *report,
                     GError **error);
bool wl_view_source(const wl_profile *profile, const wl_query *query, wl_report *report,
                    GError **error);
bool wl_view_asm(const wl_profile *profile, const wl_query *query, wl_report *report,
                 GError **error);
bool wl_view_idle(const wl_profile *profile, const wl_query *query, wl_report *report,
                  GError **error);
bool wl_view_frequency(const wl_profile *profile, const wl_query *query, wl_report *report,
                       GError **error);
bool wl_view_wakeups(const wl_profile *profile, const wl_query *query, wl_report *report,
                     GError **error);
