/* layouts.h: each fills a grid, which has a row for each shown row, in the way of one wl_layout. */
#pragma once

#include "render/grid.h"
#include "render/rows.h"

typedef struct {
    const wl_table *table;
    const wl_rows *shown;
    const wl_terminal *terminal;
    wl_grid *grid;
} wl_sheet;

void wl_lay_out_ranked(const wl_sheet *sheet);
void wl_lay_out_whole(const wl_sheet *sheet);
void wl_lay_out_tree(const wl_sheet *sheet);
void wl_lay_out_listing(const wl_sheet *sheet);

/* Adds a column of the table, with its bar. Returns its cells, or NULL if it is not shown. */
wl_grid_cell *wl_sheet_add_column(const wl_sheet *sheet, size_t column);

/* Adds every column that holds amounts. */
void wl_sheet_add_measures(const wl_sheet *sheet);
