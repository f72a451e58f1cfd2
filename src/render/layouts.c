/* layouts.c: puts a table's columns in a grid. */
#include "render/layouts.h"

#include "render/cell.h"

static wl_grid_kind kind_of(const wl_table *table, const wl_column *column)
{
    if (column->type == WL_TYPE_INTEGER || column->type == WL_TYPE_NUMBER)
        return WL_GRID_NUMBER;
    if (table->layout == WL_LAYOUT_WHOLE)
        return WL_GRID_WRAPPED;
    switch (column->show) {
    case WL_SHOW_SYMBOL:
        return WL_GRID_SYMBOL;
    case WL_SHOW_PATH:
        return WL_GRID_PATH;
    case WL_SHOW_CODE:
        return WL_GRID_CODE;
    default:
        return WL_GRID_TEXT;
    }
}

static void add_bar(const wl_sheet *sheet, size_t column)
{
    wl_grid_cell *cells = wl_grid_add_column(sheet->grid, WL_GRID_BAR, NULL);
    for (size_t i = 0; i < sheet->shown->count; i++)
        cells[i].share_pct = wl_value_at(sheet->table, sheet->shown->rows[i], (int)column);
}

wl_grid_cell *wl_sheet_add_column(const wl_sheet *sheet, size_t column)
{
    const wl_table *table = sheet->table;
    if (!wl_is_column_shown(table, column, sheet->shown))
        return NULL;
    const wl_column *about = wl_table_column(table, column);
    g_autofree char *header = wl_column_header(about);
    g_autoptr(GPtrArray) texts = wl_column_texts(table, column, sheet->shown);
    wl_grid_cell *cells = wl_grid_add_column(sheet->grid, kind_of(table, about), header);
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        bool is_zero =
            wl_is_measure(about) && wl_value_at(table, sheet->shown->rows[i], (int)column) == 0;
        if (table->layout == WL_LAYOUT_LISTING && (!text || is_zero))
            continue;
        cells[i].text = text ? wl_grid_keep(sheet->grid, text) : "n/a";
        cells[i].style = !text || is_zero ? WL_STYLE_DIM : WL_STYLE_PLAIN;
    }
    if (about->show == WL_SHOW_BAR)
        add_bar(sheet, column);
    return cells;
}

void wl_sheet_add_measures(const wl_sheet *sheet)
{
    for (guint i = 0; i < sheet->table->columns->len; i++)
        if (wl_is_measure(wl_table_column(sheet->table, i)))
            wl_sheet_add_column(sheet, i);
}

void wl_lay_out_ranked(const wl_sheet *sheet)
{
    wl_sheet_add_measures(sheet);
    for (guint i = 0; i < sheet->table->columns->len; i++)
        if (!wl_is_measure(wl_table_column(sheet->table, i)))
            wl_sheet_add_column(sheet, i);
}

void wl_lay_out_whole(const wl_sheet *sheet)
{
    for (guint i = 0; i < sheet->table->columns->len; i++)
        wl_sheet_add_column(sheet, i);
}
