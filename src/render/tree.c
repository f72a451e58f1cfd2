/* tree.c: draws a call tree. Only a fork indents, since real stacks are a hundred calls deep:
 *
 *     main
 *     ↳ run            an only child, of the row above
 *     ├─ parse         the children of run
 *     │  ↳ lex         the only child of parse
 *     └─ emit
 */
#include "render/cell.h"
#include "render/layouts.h"

typedef struct {
    const char *only, *middle, *last, *through;
} guide_set;

static const guide_set unicode_guides = {"↳ ", "├─ ", "└─ ", "│  "};
static const guide_set ascii_guides = {"> ", "|- ", "`- ", "|  "};

typedef struct node {
    double depth;
    const struct node *parent;
    const struct node *last_child;
    size_t children;
    size_t indent_bytes; /* of the guides that its children start with */
} node;

static node *link_nodes(const wl_sheet *sheet, int depth)
{
    node *nodes = g_new0(node, sheet->shown->count);
    for (size_t i = 0; i < sheet->shown->count; i++) {
        nodes[i].depth = wl_value_at(sheet->table, sheet->shown->rows[i], depth);
        const node *parent = i ? &nodes[i - 1] : NULL;
        while (parent && parent->depth >= nodes[i].depth)
            parent = parent->parent;
        nodes[i].parent = parent;
        if (parent) {
            nodes[parent - nodes].children++;
            nodes[parent - nodes].last_child = &nodes[i];
        }
    }
    return nodes;
}

/* Returns the guides of a node that has a parent, and leaves its children's in `indent`. */
static char *draw_node(const node *child, const guide_set *set, GString *indent)
{
    const node *parent = child->parent;
    g_string_truncate(indent, parent->indent_bytes);
    GString *guides = g_string_new(indent->str);
    if (parent->children == 1) {
        g_string_append(guides, set->only);
    } else {
        bool is_last = parent->last_child == child;
        g_string_append(guides, is_last ? set->last : set->middle);
        g_string_append(indent, is_last ? "   " : set->through);
    }
    if (child->depth > parent->depth + 1)
        g_string_append_printf(guides, "(%.0f frames) %s", child->depth - parent->depth - 1,
                               set->only);
    return g_string_free(guides, FALSE);
}

static void draw_guides(const wl_sheet *sheet, int depth, wl_grid_cell *cells)
{
    const guide_set *set = sheet->terminal->has_unicode ? &unicode_guides : &ascii_guides;
    g_autofree node *nodes = link_nodes(sheet, depth);
    g_autoptr(GString) indent = g_string_new(NULL);
    for (size_t i = 0; i < sheet->shown->count; i++) {
        if (!nodes[i].parent)
            continue;
        g_autofree char *guides = draw_node(&nodes[i], set, indent);
        cells[i].guides = wl_grid_keep(sheet->grid, guides);
        nodes[i].indent_bytes = indent->len;
    }
}

void wl_lay_out_tree(const wl_sheet *sheet)
{
    int depth = wl_table_find_column(sheet->table, "depth");
    int symbol = wl_find_shown_as(sheet->table, WL_SHOW_SYMBOL);
    wl_sheet_add_measures(sheet);
    for (int i = 0; i < (int)sheet->table->columns->len; i++) {
        if (wl_is_measure(wl_table_column(sheet->table, (size_t)i)) || (i == depth && symbol >= 0))
            continue;
        wl_grid_cell *cells = wl_sheet_add_column(sheet, (size_t)i);
        if (i == symbol)
            draw_guides(sheet, depth, cells);
    }
}
