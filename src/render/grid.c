/* grid.c: lays cells out in columns. */
#include "render/grid.h"

#include <string.h>

#include "render/width.h"

enum {
    GAP = 2,
    BAR_WIDTH = 10,
    NARROW_BAR_WIDTH = 5,
    ROOMY_WIDTH = 16,       /* text gives way down to this before the bar does */
    NARROW_WIDTH = 8,       /* and down to this before the bar goes */
    MIN_WIDTH = 4,          /* with less than this, lines may as well overflow */
    MAX_PADDED_WIDTH = 100, /* with no terminal, a longer cell overflows rather than pad the rest */
};

typedef struct {
    wl_grid_kind kind;
    wl_grid_cell header;
    wl_grid_cell *cells;
    size_t width; /* 0 leaves the column out */
    size_t min_width;
} grid_column;

struct wl_grid {
    size_t rows;
    GArray *columns;
    wl_grid_cell *headings;
    GStringChunk *text;
};

static const struct {
    char *(*cut)(const char *text, size_t width, const char *ellipsis);
    size_t room; /* its share of a narrow terminal; 0 if it does not shrink */
} kinds[] = {
    [WL_GRID_NUMBER] = {wl_cut_end, 0},    [WL_GRID_BAR] = {wl_cut_end, 0},
    [WL_GRID_TEXT] = {wl_cut_end, 1},      [WL_GRID_CODE] = {wl_cut_end, 2},
    [WL_GRID_SYMBOL] = {wl_cut_middle, 2}, [WL_GRID_PATH] = {wl_cut_start, 1},
    [WL_GRID_WRAPPED] = {wl_cut_end, 1},
};

wl_grid *wl_grid_new(size_t rows)
{
    wl_grid *grid = g_new0(wl_grid, 1);
    grid->rows = rows;
    grid->columns = g_array_new(FALSE, FALSE, sizeof(grid_column));
    grid->headings = g_new0(wl_grid_cell, rows);
    grid->text = g_string_chunk_new(4096);
    return grid;
}

static grid_column *column_at(const wl_grid *grid, size_t index)
{
    return &g_array_index(grid->columns, grid_column, index);
}

void wl_grid_free(wl_grid *grid)
{
    for (guint i = 0; i < grid->columns->len; i++)
        g_free(column_at(grid, i)->cells);
    g_array_unref(grid->columns);
    g_free(grid->headings);
    g_string_chunk_free(grid->text);
    g_free(grid);
}

const char *wl_grid_keep(wl_grid *grid, const char *text)
{
    return text ? g_string_chunk_insert(grid->text, text) : NULL;
}

wl_grid_cell *wl_grid_add_column(wl_grid *grid, wl_grid_kind kind, const char *header)
{
    grid_column column = {.kind = kind,
                          .header = {.text = wl_grid_keep(grid, header), .style = WL_STYLE_DIM},
                          .cells = g_new0(wl_grid_cell, grid->rows)};
    g_array_append_val(grid->columns, column);
    return column.cells;
}

void wl_grid_set_heading(wl_grid *grid, size_t row, wl_style style, const char *text)
{
    grid->headings[row] = (wl_grid_cell){.text = wl_grid_keep(grid, text), .style = style};
}

static size_t cell_width(const wl_grid_cell *cell)
{
    return (cell->text ? wl_text_width(cell->text) : 0) +
           (cell->guides ? wl_text_width(cell->guides) : 0);
}

static void measure(wl_grid *grid, size_t widest)
{
    for (guint i = 0; i < grid->columns->len; i++) {
        grid_column *column = column_at(grid, i);
        column->width = column->kind == WL_GRID_BAR ? BAR_WIDTH : cell_width(&column->header);
        for (size_t row = 0; row < grid->rows; row++) {
            size_t width = cell_width(&column->cells[row]);
            column->width = MAX(column->width, width);
        }
        if (kinds[column->kind].room)
            column->width = MIN(column->width, widest);
    }
}

static bool fits(const wl_grid *grid, size_t width)
{
    size_t total = 0;
    for (guint i = 0; i < grid->columns->len; i++)
        if (column_at(grid, i)->width)
            total += column_at(grid, i)->width + GAP;
    return total <= width + GAP;
}

/* Takes from whichever column has most for its share, while any has more than `floor` a share. */
static void shrink_text(wl_grid *grid, size_t width, size_t floor)
{
    while (!fits(grid, width)) {
        grid_column *widest = NULL;
        size_t most = floor;
        for (guint i = 0; i < grid->columns->len; i++) {
            grid_column *column = column_at(grid, i);
            size_t room = kinds[column->kind].room;
            if (room && column->width > column->min_width && column->width / room > most) {
                widest = column;
                most = column->width / room;
            }
        }
        if (!widest)
            return;
        widest->width--;
    }
}

static size_t longest_word(const wl_grid *grid, const grid_column *column)
{
    size_t longest = cell_width(&column->header);
    for (size_t row = 0; row < grid->rows; row++) {
        for (const char *at = column->cells[row].text; at && *at; at += strspn(at, " ")) {
            size_t width = 0;
            for (; *at && *at != ' '; at = g_utf8_next_char(at))
                width += wl_char_width(at);
            longest = MAX(longest, width);
        }
    }
    return longest;
}

static void fit(wl_grid *grid, size_t width)
{
    static const struct {
        size_t bar_width;
        size_t text_width;
        bool keeps_words; /* a wrapped remedy may hold a command to copy */
    } steps[] = {
        {BAR_WIDTH, ROOMY_WIDTH, true},
        {NARROW_BAR_WIDTH, NARROW_WIDTH, true},
        {0, MIN_WIDTH, false},
    };
    for (size_t step = 0; step < G_N_ELEMENTS(steps); step++) {
        measure(grid, width);
        for (guint i = 0; i < grid->columns->len; i++) {
            grid_column *column = column_at(grid, i);
            bool keeps_words = steps[step].keeps_words && column->kind == WL_GRID_WRAPPED;
            column->min_width = keeps_words ? longest_word(grid, column) : 0;
            if (column->kind == WL_GRID_BAR)
                column->width = steps[step].bar_width;
        }
        shrink_text(grid, width, steps[step].text_width);
        if (fits(grid, width))
            return;
    }
}

static const char *ellipsis(const wl_pen *pen)
{
    return pen->terminal->has_unicode ? "…" : "...";
}

static void write_bar(wl_pen *pen, double share_pct, size_t width)
{
    static const char *const blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    size_t eighths = (size_t)(CLAMP(share_pct, 0, 100) * (double)(8 * width) / 100 + 0.5);
    g_autoptr(GString) bar = g_string_new(NULL);
    for (; eighths > 0; eighths -= MIN(eighths, 8)) {
        if (pen->terminal->has_unicode)
            g_string_append(bar, blocks[MIN(eighths, 8)]);
        else if (eighths >= 4)
            g_string_append_c(bar, '#');
    }
    wl_pen_write(pen, wl_heat_style(share_pct), bar->str);
}

static void write_cut(wl_pen *pen, const grid_column *column, const wl_grid_cell *cell)
{
    size_t room = pen->terminal->width ? column->width : SIZE_MAX;
    if (cell->guides) {
        /* However deep a tree goes, the name keeps half of the column. */
        size_t name_width = MIN(wl_text_width(cell->text), room / 2);
        g_autofree char *guides = wl_cut_start(cell->guides, room - name_width, ellipsis(pen));
        wl_pen_write(pen, WL_STYLE_DIM, guides);
        room -= wl_text_width(guides);
    }
    g_autofree char *text = kinds[column->kind].cut(cell->text, room, ellipsis(pen));
    if (column->kind == WL_GRID_NUMBER)
        pen->column += column->width - wl_text_width(text);
    wl_pen_write(pen, cell->style, text);
}

/* Writes one line of a cell, and tells whether it has more. */
static bool write_cell(wl_pen *pen, const grid_column *column, const wl_grid_cell *cell, guint line)
{
    if (column->kind == WL_GRID_WRAPPED && cell->text && pen->terminal->width) {
        g_autoptr(GPtrArray) lines = wl_wrap(cell->text, column->width);
        if (line < lines->len)
            wl_pen_write(pen, cell->style, lines->pdata[line]);
        return line + 1 < lines->len;
    }
    if (line == 0 && column->kind == WL_GRID_BAR)
        write_bar(pen, cell->share_pct, column->width);
    else if (line == 0 && cell->text)
        write_cut(pen, column, cell);
    return false;
}

/* The row past the last is the header. */
static void write_row(const wl_grid *grid, size_t row, wl_pen *pen)
{
    bool has_more = true;
    for (guint line = 0; has_more; line++) {
        has_more = false;
        size_t start = 0;
        for (guint i = 0; i < grid->columns->len; i++) {
            const grid_column *column = column_at(grid, i);
            if (column->width == 0)
                continue;
            pen->column = MAX(start, pen->column ? pen->column + GAP : 0);
            has_more |= write_cell(pen, column,
                                   row < grid->rows ? &column->cells[row] : &column->header, line);
            start += column->width + GAP;
        }
        wl_pen_end_line(pen);
    }
}

void wl_grid_write(wl_grid *grid, wl_pen *pen)
{
    size_t width = pen->terminal->width;
    if (width)
        fit(grid, width);
    else
        measure(grid, MAX_PADDED_WIDTH);
    write_row(grid, grid->rows, pen);
    for (size_t row = 0; row < grid->rows; row++) {
        const wl_grid_cell *heading = &grid->headings[row];
        if (heading->text) {
            g_autofree char *text =
                wl_cut_start(heading->text, width ? width : SIZE_MAX, ellipsis(pen));
            wl_pen_write(pen, heading->style, text);
            wl_pen_end_line(pen);
        }
        write_row(grid, row, pen);
    }
}
