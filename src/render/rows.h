/* rows.h: which rows of a table to show. */
#pragma once

#include "render/render.h"

/* Row numbers, ascending. */
typedef struct {
    size_t *rows;
    size_t count;
} wl_rows;

void wl_rows_clear(wl_rows *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_rows, wl_rows_clear)

/* The first `limit` rows; of a listing, the hottest; of a tree, the heaviest and their ancestors.
 */
wl_rows wl_select_rows(const wl_table *table, size_t limit);

/* About `limit` rows of a listing: the hottest, each with its neighbours. */
wl_rows wl_select_with_context(const wl_table *table, size_t limit);

/* About `limit` rows of a tree: the heaviest, less the middle of each long chain of calls that
 * only pass their time on. A row that is over one level below the row before follows such a gap. */
wl_rows wl_select_outline(const wl_table *table, size_t limit);

/* The first column with that hint, or -1. */
int wl_find_shown_as(const wl_table *table, wl_show show);

/* A numeric cell's value; 0 if it is unknown, or if the column is -1. */
double wl_value_at(const wl_table *table, size_t row, int column);
