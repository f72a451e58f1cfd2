/* rows.c: chooses the rows that matter most. */
#include "render/rows.h"

enum {
    CONTEXT_ROWS = 2,
    CHAIN_END_ROWS = 2,  /* kept at each end of a folded chain */
    MIN_FOLDED_ROWS = 3, /* fewer are not worth the line that stands for them */
};

/* A call that hands this share of its time to one callee says nothing about where time goes. */
static const double PASSED_ON_SHARE = 0.98;

static const size_t NO_ROW = SIZE_MAX;

void wl_rows_clear(wl_rows *selection)
{
    g_free(selection->rows);
}

int wl_find_shown_as(const wl_table *table, wl_show show)
{
    for (guint i = 0; i < table->columns->len; i++)
        if (wl_table_column(table, i)->show == show)
            return (int)i;
    return -1;
}

double wl_value_at(const wl_table *table, size_t row, int column)
{
    if (column < 0 || !wl_table_cell(table, row, (size_t)column)->is_known)
        return 0;
    const wl_cell *cell = wl_table_cell(table, row, (size_t)column);
    wl_type type = wl_table_column(table, (size_t)column)->type;
    if (type == WL_TYPE_INTEGER)
        return (double)cell->integer;
    return type == WL_TYPE_NUMBER ? cell->number : 0;
}

typedef struct {
    size_t row;
    double weight, depth;
} weighed_row;

/* Ties go to the shallower row, then the earlier; both put a parent before its only child. */
static int heaviest_first(const void *left, const void *right)
{
    const weighed_row *a = left;
    const weighed_row *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

/* `depth` is a column, or -1 to leave depths out of it. */
static weighed_row *rank_rows(const wl_table *table, int depth)
{
    size_t rows = wl_table_rows(table);
    int bar = wl_find_shown_as(table, WL_SHOW_BAR);
    weighed_row *ranked = g_new0(weighed_row, rows);
    for (size_t row = 0; row < rows; row++)
        ranked[row] =
            (weighed_row){row, wl_value_at(table, row, bar), wl_value_at(table, row, depth)};
    qsort(ranked, rows, sizeof *ranked, heaviest_first);
    return ranked;
}

/* In a table with no depths, every row is a root. */
static size_t *find_parents(const wl_table *table)
{
    size_t rows = wl_table_rows(table);
    int depth = table->layout == WL_LAYOUT_TREE ? wl_table_find_column(table, "depth") : -1;
    size_t *parents = g_new0(size_t, rows);
    for (size_t row = 0; row < rows; row++) {
        size_t above = row ? row - 1 : NO_ROW;
        while (above != NO_ROW &&
               wl_value_at(table, above, depth) >= wl_value_at(table, row, depth))
            above = parents[above];
        parents[row] = above;
    }
    return parents;
}

static wl_rows first_rows(size_t count)
{
    wl_rows selection = {g_new(size_t, count), count};
    for (size_t row = 0; row < count; row++)
        selection.rows[row] = row;
    return selection;
}

static wl_rows kept_rows(const bool *is_kept, size_t rows)
{
    wl_rows selection = {g_new(size_t, rows), 0};
    for (size_t row = 0; row < rows; row++)
        if (is_kept[row])
            selection.rows[selection.count++] = row;
    return selection;
}

wl_rows wl_select_rows(const wl_table *table, size_t limit)
{
    size_t rows = wl_table_rows(table);
    if (limit == WL_NO_LIMIT || limit >= rows)
        return first_rows(rows);
    if (table->layout != WL_LAYOUT_TREE && table->layout != WL_LAYOUT_LISTING)
        return first_rows(limit);

    /* Most rows of a big tree hold one sample. Taken in order, a few deep chains would use up the
     * limit and leave a hole at the top of the flame graph. */
    g_autofree weighed_row *ranked = rank_rows(table, wl_table_find_column(table, "depth"));
    g_autofree size_t *parents = find_parents(table);
    g_autofree bool *is_kept = g_new0(bool, rows);
    for (size_t i = 0; i < limit; i++)
        for (size_t row = ranked[i].row; row != NO_ROW && !is_kept[row]; row = parents[row])
            is_kept[row] = true;
    return kept_rows(is_kept, rows);
}

wl_rows wl_select_with_context(const wl_table *table, size_t limit)
{
    size_t rows = wl_table_rows(table);
    size_t kept = 0;
    if (limit >= rows)
        return first_rows(rows);

    g_autofree weighed_row *ranked = rank_rows(table, -1);
    g_autofree bool *is_kept = g_new0(bool, rows);
    for (size_t i = 0; i < rows && kept < limit && ranked[i].weight > 0; i++) {
        size_t hot = ranked[i].row;
        size_t last = MIN(hot + CONTEXT_ROWS, rows - 1);
        for (size_t row = hot - MIN(hot, CONTEXT_ROWS); row <= last; row++) {
            kept += !is_kept[row];
            is_kept[row] = true;
        }
    }
    return kept ? kept_rows(is_kept, rows) : first_rows(limit);
}

/* Marks the middle of each run of rows that pass their time on to the next row, their child. */
static bool *find_folds(const wl_table *table, const size_t *parents)
{
    size_t rows = wl_table_rows(table);
    int bar = wl_find_shown_as(table, WL_SHOW_BAR);
    bool *is_folded = g_new0(bool, rows);
    for (size_t first = 0, end = 1; first < rows; first = end++) {
        double passed_on = PASSED_ON_SHARE * wl_value_at(table, first, bar);
        while (end < rows && parents[end] == end - 1 && wl_value_at(table, end, bar) > passed_on)
            end++;
        if (end - first >= 2 * CHAIN_END_ROWS + MIN_FOLDED_ROWS)
            for (size_t row = first + CHAIN_END_ROWS; row < end - CHAIN_END_ROWS; row++)
                is_folded[row] = true;
    }
    return is_folded;
}

wl_rows wl_select_outline(const wl_table *table, size_t limit)
{
    size_t rows = wl_table_rows(table);
    size_t lines = 0;
    if (limit >= rows)
        return first_rows(rows);

    g_autofree weighed_row *ranked = rank_rows(table, -1);
    g_autofree size_t *parents = find_parents(table);
    g_autofree bool *is_folded = find_folds(table, parents);
    g_autofree bool *is_kept = g_new0(bool, rows);
    for (size_t i = 0; i < rows && lines < limit; i++) {
        size_t row = ranked[i].row;
        size_t parent = parents[row];
        /* The side branches of a folded row would seem to hang from another. */
        if (parent != NO_ROW && (!is_kept[parent] || (is_folded[parent] && parent != row - 1)))
            continue;
        is_kept[row] = true;
        lines += !is_folded[row] || !is_folded[row - 1];
    }
    for (size_t row = 0; row < rows; row++)
        is_kept[row] &= !is_folded[row];
    return kept_rows(is_kept, rows);
}
