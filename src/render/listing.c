/* listing.c: source or assembly, with its costs in the margin. */
#include "render/cell.h"
#include "render/layouts.h"

/* Below this share a row is not coloured, so that the hot ones stand out. */
static const double NOTABLE_PCT = 1;

static void mark_gaps(const wl_sheet *sheet, int line)
{
    const size_t *rows = sheet->shown->rows;
    for (size_t i = 1; i < sheet->shown->count; i++) {
        double step =
            wl_value_at(sheet->table, rows[i], line) - wl_value_at(sheet->table, rows[i - 1], line);
        if (rows[i] != rows[i - 1] + 1 || step > 1 || step < 0)
            wl_grid_set_heading(sheet->grid, i, WL_STYLE_DIM, "...");
    }
}

static void head_files(const wl_sheet *sheet, int path)
{
    g_autoptr(GPtrArray) files = wl_column_texts(sheet->table, (size_t)path, sheet->shown);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (i == 0 || g_strcmp0(file, files->pdata[i - 1]) != 0)
            wl_grid_set_heading(sheet->grid, i, WL_STYLE_BOLD, file ? file : "[unknown file]");
    }
}

static char *name_place(const char *file, double line)
{
    if (!file)
        return NULL;
    g_autofree char *name = g_path_get_basename(file);
    return line > 0 ? g_strdup_printf("%s:%.0f", name, line) : g_steal_pointer(&name);
}

static void add_places(const wl_sheet *sheet, int path, int line)
{
    g_autoptr(GPtrArray) files = wl_column_texts(sheet->table, (size_t)path, sheet->shown);
    wl_grid_cell *cells = wl_grid_add_column(sheet->grid, WL_GRID_PATH, NULL);
    const char *last = NULL;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *place =
            name_place(files->pdata[i], wl_value_at(sheet->table, sheet->shown->rows[i], line));
        if (g_strcmp0(place, last) == 0)
            continue;
        last = wl_grid_keep(sheet->grid, place);
        cells[i] = (wl_grid_cell){.text = last, .style = WL_STYLE_DIM};
    }
}

static void add_code(const wl_sheet *sheet, int code)
{
    int bar = wl_find_shown_as(sheet->table, WL_SHOW_BAR);
    wl_grid_cell *cells = wl_sheet_add_column(sheet, (size_t)code);
    for (size_t i = 0; i < sheet->shown->count; i++) {
        double share_pct = wl_value_at(sheet->table, sheet->shown->rows[i], bar);
        if (share_pct >= NOTABLE_PCT)
            cells[i].style = wl_heat_style(share_pct);
    }
}

static void add_dim_column(const wl_sheet *sheet, int column)
{
    wl_grid_cell *cells = wl_sheet_add_column(sheet, (size_t)column);
    for (size_t i = 0; cells && i < sheet->shown->count; i++)
        cells[i].style = WL_STYLE_DIM;
}

void wl_lay_out_listing(const wl_sheet *sheet)
{
    const wl_table *table = sheet->table;
    int code = wl_find_shown_as(table, WL_SHOW_CODE);
    int path = wl_find_shown_as(table, WL_SHOW_PATH);
    int line = wl_table_find_column(table, "line");
    bool has_places = path > code;

    wl_sheet_add_measures(sheet);
    for (int i = 0; i < (int)table->columns->len; i++)
        if (!wl_is_measure(wl_table_column(table, (size_t)i)) && i != code && i != path &&
            !(has_places && i == line))
            add_dim_column(sheet, i);
    if (code >= 0)
        add_code(sheet, code);

    /* The lines of assembly jump about by nature. */
    mark_gaps(sheet, has_places ? -1 : line);
    if (has_places)
        add_places(sheet, path, line);
    else if (path >= 0)
        head_files(sheet, path);
}
