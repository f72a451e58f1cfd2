/* focus.c: the function that a view is about. */
#include "analysis/focus.h"

#include "base/error.h"
#include "base/short_name.h"
#include "base/suggest.h"

enum {
    NEGLIGIBLE_SHARE = 100 /* a function under a hundredth is no better for having source */
};

static GHashTable *all_functions(const wl_profile *profile)
{
    GHashTable *functions = g_hash_table_new(NULL, NULL);
    for (guint i = 1; i < profile->frames->len; i++) {
        const wl_frame *frame = wl_frame_at(profile, i);
        for (uint32_t level = 0; level < frame->location_count; level++)
            g_hash_table_add(
                functions,
                GUINT_TO_POINTER(wl_location_at(profile, frame->first_location + level)->function));
    }
    return functions;
}

static bool fail_to_find(const wl_profile *profile, const GList *functions, const char *pattern,
                         GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const GList *next = functions; next; next = next->next)
        g_ptr_array_add(names,
                        wl_short_name(wl_profile_text(profile, GPOINTER_TO_UINT(next->data))));
    const char *meant = wl_suggest(pattern, names);
    if (meant)
        return wl_fail(error, WL_ERROR_NO_DATA,
                       "no sample is in a function '%s'; did you mean '%s'?", pattern, meant);
    return wl_fail(error, WL_ERROR_NO_DATA,
                   "no sample is in a function '%s'; the hotspots view lists the functions, and * "
                   "stands for any text",
                   pattern);
}

static bool choose_matching(wl_focus *focus, const GList *functions, const char *pattern)
{
    const wl_key *key = wl_find_key("function", NULL);
    for (const GList *next = functions; next; next = next->next) {
        uint32_t function = GPOINTER_TO_UINT(next->data);
        bool is_exact = strcmp(wl_profile_text(focus->profile, function), pattern) == 0;
        if (is_exact)
            g_hash_table_remove_all(focus->functions);
        if (wl_key_matches(focus->profile, key, function, pattern))
            g_hash_table_add(focus->functions, next->data);
        if (is_exact)
            break;
    }
    return g_hash_table_size(focus->functions) > 0;
}

static bool choose_by_name(wl_focus *focus, const char *pattern, GError **error)
{
    g_autoptr(GHashTable) all = all_functions(focus->profile);
    g_autoptr(GList) functions = g_hash_table_get_keys(all);
    g_autofree char *in_any_scope = g_strconcat("*::", pattern, NULL);
    g_autofree char *in_any_class = g_strconcat("*.", pattern, NULL);
    focus->name = wl_short_name(pattern);
    return choose_matching(focus, functions, pattern) ||
           choose_matching(focus, functions, in_any_scope) ||
           choose_matching(focus, functions, in_any_class) ||
           fail_to_find(focus->profile, functions, pattern, error);
}

typedef struct {
    uint32_t function;
    int rank;
    uint64_t weight;
} candidate;

static GArray *weigh_candidates(const wl_grouping *grouping, wl_focus_rank rank)
{
    const wl_profile *profile = grouping->profile;
    g_autoptr(wl_index) index = wl_index_new(), ranked = wl_index_new();
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    for (guint i = 0; i < grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(grouping, i);
        uint32_t location = wl_selection_leaf(grouping->selection, bundle->stack);
        const wl_location *leaf = wl_location_at(profile, location);
        if (wl_module_of(profile, leaf)->kind >= WL_MODULE_CUT)
            continue;
        uint32_t at = wl_index_add(index, leaf->function, 0);
        if (at == candidates->len)
            g_array_append_vals(candidates, &(candidate){leaf->function, 0, 0}, 1);
        candidate *next = &g_array_index(candidates, candidate, at);
        next->weight += bundle->weight;
        if (rank && wl_index_is_new(ranked, location, 0))
            next->rank = MAX(next->rank, rank(profile, leaf));
    }
    return candidates;
}

static void choose_hottest(wl_focus *focus, const wl_grouping *grouping, wl_focus_rank rank)
{
    g_autoptr(GArray) candidates = weigh_candidates(grouping, rank);
    candidate best = {WL_NO_VALUE, 0, 0};
    candidate hottest = best;
    for (guint i = 0; i < candidates->len; i++) {
        candidate next = g_array_index(candidates, candidate, i);
        if (next.weight < grouping->weight / NEGLIGIBLE_SHARE)
            next.rank = 0;
        if (next.rank > best.rank || (next.rank == best.rank && next.weight > best.weight))
            best = next;
        if (next.weight > hottest.weight)
            hottest = next;
    }
    if (best.function != WL_NO_VALUE) {
        g_hash_table_add(focus->functions, GUINT_TO_POINTER(best.function));
        focus->picked = wl_profile_text(focus->profile, best.function);
        focus->name = wl_short_name(focus->picked);
    }
    if (hottest.weight > best.weight)
        focus->passed_over = wl_short_name(wl_profile_text(focus->profile, hottest.function));
}

void wl_focus_add_note(const wl_focus *focus, wl_report *report, const char *lacks)
{
    if (focus->passed_over)
        wl_report_add_note(report, false, "hotter-function",
                           "%s is hotter, but has no %s. Choose a function with --function.",
                           focus->passed_over, lacks);
}

wl_focus *wl_focus_new(const wl_grouping *grouping, const wl_query *query, wl_focus_rank rank,
                       GError **error)
{
    g_autoptr(wl_focus) focus = g_new0(wl_focus, 1);
    focus->profile = grouping->profile;
    focus->functions = g_hash_table_new(NULL, NULL);
    if (!query->function)
        choose_hottest(focus, grouping, rank);
    else if (!choose_by_name(focus, query->function, error))
        return NULL;
    return g_steal_pointer(&focus);
}

void wl_focus_free(wl_focus *focus)
{
    g_hash_table_unref(focus->functions);
    g_free(focus->passed_over);
    g_free(focus->name);
    g_free(focus);
}

bool wl_focus_has(const wl_focus *focus, uint32_t location)
{
    return g_hash_table_contains(
        focus->functions, GUINT_TO_POINTER(wl_location_at(focus->profile, location)->function));
}

int wl_focus_innermost(const wl_focus *focus, const GArray *locations)
{
    for (guint level = 0; level < locations->len; level++)
        if (wl_focus_has(focus, g_array_index(locations, uint32_t, level)))
            return (int)level;
    return -1;
}

int wl_focus_outermost(const wl_focus *focus, const GArray *locations)
{
    int level = (int)locations->len - 1;
    while (level >= 0 && !wl_focus_has(focus, g_array_index(locations, uint32_t, level)))
        level--;
    return level;
}
