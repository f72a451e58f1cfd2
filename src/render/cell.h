/* cell.h: columns and cells as people read them. The caller frees each string. */
#pragma once

#include "render/rows.h"

/* Whether the column holds amounts, rather than names or numbers that identify something. */
bool wl_is_measure(const wl_column *column);

/* Whether the column's hint lets text show it, given the rows that are shown. */
bool wl_is_column_shown(const wl_table *table, size_t column, const wl_rows *shown);

/* The title, or the name without its unit. A header also marks a percentage. */
char *wl_column_label(const wl_column *column);
char *wl_column_header(const wl_column *column);

/* The printable text of the column in each shown row, or NULL where it is unknown. The rows share
 * a unit of time, and their symbols are as short as they can be while they still differ. */
GPtrArray *wl_column_texts(const wl_table *table, size_t column, const wl_rows *shown);
