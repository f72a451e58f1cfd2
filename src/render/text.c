/* text.c: a report for people: its tables, as much of each as fits, and then its notes. */
#include <string.h>

#include "render/cell.h"
#include "render/layouts.h"
#include "render/notes.h"
#include "render/width.h"
#include "render/writers.h"

enum {
    MIN_ROWS = 10,
    LINES_AROUND_TABLE = 3, /* its header, its last line and the gap after it */
    PROMPT_LINES = 1,
};

static const struct {
    void (*lay_out)(const wl_sheet *sheet);
    wl_rows (*select)(const wl_table *table, size_t limit);
    size_t rows;       /* the most that are shown unasked */
    bool fills_height; /* on a terminal, in place of `rows` */
} layouts[] = {
    [WL_LAYOUT_RANKED] = {wl_lay_out_ranked, wl_select_rows, 30, true},
    [WL_LAYOUT_WHOLE] = {wl_lay_out_whole, wl_select_rows, WL_NO_LIMIT, false},
    [WL_LAYOUT_FACTS] = {NULL, wl_select_rows, 1, false},
    [WL_LAYOUT_TREE] = {wl_lay_out_tree, wl_select_outline, 60, true},
    [WL_LAYOUT_LISTING] = {wl_lay_out_listing, wl_select_with_context, 60, false},
};

static bool fills_height(const wl_table *table)
{
    return layouts[table->layout].fills_height && !table->text_rows;
}

static size_t lines_of_notes(const wl_report *report, size_t width)
{
    size_t lines = 0;
    size_t room = MAX(width, 20) - strlen("warning: ");
    for (guint i = 0; i < report->notes->len; i++)
        lines += 1 + strlen(g_array_index(report->notes, wl_note, i).text) / room;
    return lines;
}

/* The rows for each table that fills the height, once all else has its lines. */
static size_t share_height(const wl_report *report, const wl_terminal *terminal)
{
    size_t taken = PROMPT_LINES + lines_of_notes(report, terminal->width);
    size_t sharers = 0;
    for (guint i = 0; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        size_t rows = wl_table_rows(table);
        if (table->is_detail)
            continue;
        taken += LINES_AROUND_TABLE + (table->title != NULL);
        if (table->layout == WL_LAYOUT_FACTS)
            taken += table->columns->len;
        else if (fills_height(table) && rows > MIN_ROWS)
            sharers++;
        else
            taken += table->text_rows ? MIN(rows, table->text_rows) : rows;
    }
    size_t share = (MAX(terminal->height, taken) - taken) / MAX(sharers, 1);
    return MAX(share, MIN_ROWS);
}

static wl_rows select_rows(const wl_table *table, const wl_render_options *options,
                           size_t height_rows)
{
    if (options->limit != WL_NO_LIMIT)
        return wl_select_rows(table, options->limit);
    size_t rows = table->text_rows ? table->text_rows : layouts[table->layout].rows;
    if (options->terminal.height && fills_height(table))
        rows = height_rows;
    return layouts[table->layout].select(table, rows);
}

static void write_facts(const wl_table *table, const wl_rows *shown, wl_pen *pen)
{
    size_t label_width = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *label = wl_column_label(wl_table_column(table, i));
        if (wl_is_column_shown(table, i, shown))
            label_width = MAX(label_width, wl_text_width(label));
    }
    for (guint i = 0; i < table->columns->len; i++) {
        if (!wl_is_column_shown(table, i, shown))
            continue;
        g_autofree char *label = wl_column_label(wl_table_column(table, i));
        g_autoptr(GPtrArray) texts = wl_column_texts(table, i, shown);
        const char *text = texts->pdata[0];
        wl_pen_write(pen, WL_STYLE_DIM, label);
        pen->column = label_width + 2;
        wl_pen_write_paragraph(pen, text ? WL_STYLE_PLAIN : WL_STYLE_DIM, text ? text : "n/a");
    }
}

static void write_rows(const wl_table *table, const wl_rows *shown, wl_pen *pen)
{
    g_autoptr(wl_grid) grid = wl_grid_new(shown->count);
    layouts[table->layout].lay_out(&(wl_sheet){table, shown, pen->terminal, grid});
    wl_grid_write(grid, pen);

    size_t hidden = wl_table_rows(table) - shown->count;
    if (hidden == 0)
        return;
    g_autofree char *text =
        g_strdup_printf("... %zu more row%s (--limit N shows more)", hidden, hidden > 1 ? "s" : "");
    wl_pen_write_paragraph(pen, WL_STYLE_DIM, text);
}

static void write_table(const wl_table *table, const wl_rows *shown, wl_pen *pen)
{
    g_autofree char *title = wl_printable(table->title ? table->title : table->name);
    if (shown->count == 0) {
        g_autofree char *text = g_strconcat(title, ": nothing to show", NULL);
        wl_pen_write_paragraph(pen, WL_STYLE_PLAIN, text);
        return;
    }
    if (table->title)
        wl_pen_write_paragraph(pen, WL_STYLE_BOLD, title);
    if (table->layout == WL_LAYOUT_FACTS)
        write_facts(table, shown, pen);
    else
        write_rows(table, shown, pen);
}

void wl_write_text(const wl_report *report, const wl_render_options *options, FILE *out,
                   G_GNUC_UNUSED FILE *aside)
{
    wl_pen pen = {.out = out, .terminal = &options->terminal};
    size_t height_rows = share_height(report, &options->terminal);
    size_t written = 0;
    for (guint i = 0; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        if (table->is_detail)
            continue;
        if (written++)
            wl_pen_end_line(&pen);
        g_auto(wl_rows) shown = select_rows(table, options, height_rows);
        write_table(table, &shown, &pen);
    }
    if (written && report->notes->len)
        wl_pen_end_line(&pen);
    wl_write_notes(report, &options->terminal, out);
}
