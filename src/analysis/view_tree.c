/* view_tree.c: the call tree, from the top down or from one function up to its callers. */
#include "analysis/focus.h"
#include "analysis/key_columns.h"
#include "analysis/views.h"

typedef struct {
    uint32_t group;
    uint32_t parent, depth;
    uint32_t first_child, next_sibling;
    uint64_t self_ns, total_ns;
} node;

/* Node 0 is above the roots. */
typedef struct {
    wl_grouping *grouping;
    wl_index *index; /* (parent, group) */
    GArray *nodes;
} tree;

static void clear_tree(tree *calls)
{
    g_array_unref(calls->nodes);
    wl_index_free(calls->index);
    wl_grouping_free(calls->grouping);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tree, clear_tree)

static tree new_tree(const wl_profile *profile, const wl_query *query)
{
    return (tree){wl_grouping_new(profile, query, WL_EVENTS_CPU, &query->by, "function,module"),
                  wl_index_new(), g_array_set_size(g_array_new(FALSE, TRUE, sizeof(node)), 1)};
}

static node *node_at(const tree *calls, uint32_t number)
{
    return &g_array_index(calls->nodes, node, number);
}

static uint32_t descend(tree *calls, uint32_t parent, const wl_bundle *bundle, uint32_t location)
{
    uint32_t group = wl_grouping_group(calls->grouping, bundle, location);
    uint32_t child = wl_index_add(calls->index, parent, group) + 1;
    if (child == calls->nodes->len) {
        node fresh = {group, parent, .depth = parent ? node_at(calls, parent)->depth + 1 : 0};
        g_array_append_val(calls->nodes, fresh);
    }
    node_at(calls, child)->total_ns += bundle->weight;
    return child;
}

static int lightest_first(const void *left, const void *right, void *calls)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    uint64_t a_ns = node_at(calls, a)->total_ns;
    uint64_t b_ns = node_at(calls, b)->total_ns;
    if (a_ns != b_ns)
        return a_ns < b_ns ? -1 : 1;
    return a < b ? 1 : -1;
}

static void link_heaviest_first(tree *calls)
{
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), calls->nodes->len);
    for (uint32_t number = 1; number < calls->nodes->len; number++)
        g_array_append_val(order, number);
    g_array_sort_with_data(order, lightest_first, calls);
    for (guint i = 0; i < order->len; i++) {
        uint32_t number = g_array_index(order, uint32_t, i);
        node *parent = node_at(calls, node_at(calls, number)->parent);
        node_at(calls, number)->next_sibling = parent->first_child;
        parent->first_child = number;
    }
}

static uint32_t next_in_preorder(const tree *calls, uint32_t number)
{
    if (node_at(calls, number)->first_child)
        return node_at(calls, number)->first_child;
    while (number && !node_at(calls, number)->next_sibling)
        number = node_at(calls, number)->parent;
    return node_at(calls, number)->next_sibling;
}

static wl_table *add_table(tree *calls, wl_report *report)
{
    static const wl_column depth[] = {{.name = "depth", .type = WL_TYPE_INTEGER}};
    static const wl_column weights[] = {
        {.name = "total_s", .type = WL_TYPE_NUMBER},
        {.name = "total_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
        {.name = "self_s", .type = WL_TYPE_NUMBER},
        {.name = "self_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_NEVER},
    };
    wl_table *table = wl_report_add_table(report, "tree", WL_LAYOUT_TREE);
    WL_ADD_COLUMNS(table, depth);
    wl_add_key_columns(table, &calls->grouping->keys);
    WL_ADD_COLUMNS(table, weights);
    link_heaviest_first(calls);
    for (uint32_t at = next_in_preorder(calls, 0); at; at = next_in_preorder(calls, at)) {
        const node *row = node_at(calls, at);
        wl_put_integer(table, row->depth);
        wl_put_keys(table, calls->grouping, row->group);
        wl_put_seconds(table, row->total_ns);
        wl_put_percent(table, row->total_ns, calls->grouping->weight);
        wl_put_seconds(table, row->self_ns);
        wl_put_percent(table, row->self_ns, calls->grouping->weight);
    }
    return table;
}

bool wl_view_tree(const wl_profile *profile, const wl_query *query, wl_report *report,
                  GError **error)
{
    g_auto(tree) calls = new_tree(profile, query);
    g_autoptr(wl_focus) focus =
        query->function ? wl_focus_new(calls.grouping, query, NULL, error) : NULL;
    if (query->function && !focus)
        return false;
    for (guint i = 0; i < calls.grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(calls.grouping, i);
        const GArray *locations = wl_selection_stack(calls.grouping->selection, bundle->stack);
        uint32_t at = 0;
        for (int level = focus ? wl_focus_outermost(focus, locations) : (int)locations->len - 1;
             level >= 0; level--)
            at = descend(&calls, at, bundle, g_array_index(locations, uint32_t, level));
        node_at(&calls, at)->self_ns += bundle->weight;
    }
    add_table(&calls, report);
    return true;
}

/* Each row's times are those of the function in focus, when it was called along that path. */
bool wl_view_callers(const wl_profile *profile, const wl_query *query, wl_report *report,
                     GError **error)
{
    g_auto(tree) calls = new_tree(profile, query);
    g_autoptr(wl_focus) focus = wl_focus_new(calls.grouping, query, NULL, error);
    if (!focus)
        return false;
    for (guint i = 0; i < calls.grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(calls.grouping, i);
        const GArray *locations = wl_selection_stack(calls.grouping->selection, bundle->stack);
        int first = wl_focus_innermost(focus, locations);
        uint32_t at = 0;
        for (int level = first; level >= 0 && level < (int)locations->len; level++) {
            at = descend(&calls, at, bundle, g_array_index(locations, uint32_t, level));
            node_at(&calls, at)->self_ns += first == 0 ? bundle->weight : 0;
        }
    }
    wl_table *table = add_table(&calls, report);
    if (focus->name)
        wl_table_set_title(table, "Callers of %s", focus->name);
    return true;
}
