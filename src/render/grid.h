/* grid.h: aligned columns that fit the terminal. All text given to a grid must be printable. */
#pragma once

#include "render/pen.h"

typedef enum {
    WL_GRID_NUMBER, /* to the right, and never cut */
    WL_GRID_BAR,
    WL_GRID_TEXT,   /* loses its end */
    WL_GRID_CODE,   /* likewise, but gets more room */
    WL_GRID_SYMBOL, /* loses its middle, and gets more room */
    WL_GRID_PATH,   /* loses its start */
    WL_GRID_WRAPPED,
} wl_grid_kind;

typedef struct {
    const char *text;   /* NULL is blank */
    const char *guides; /* drawn dim before the text; may be NULL */
    wl_style style;
    double share_pct; /* the length of a bar */
} wl_grid_cell;

typedef struct wl_grid wl_grid;

wl_grid *wl_grid_new(size_t rows);
void wl_grid_free(wl_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_grid, wl_grid_free)

/* A copy of the text that lives as long as the grid. NULL gives NULL. */
const char *wl_grid_keep(wl_grid *grid, const char *text);

/* Returns the column's blank cells, one a row, to fill with text that outlives the grid. */
wl_grid_cell *wl_grid_add_column(wl_grid *grid, wl_grid_kind kind, const char *header);

/* Puts a line of its own above a row. Copies the text. */
void wl_grid_set_heading(wl_grid *grid, size_t row, wl_style style, const char *text);

void wl_grid_write(wl_grid *grid, wl_pen *pen);
