/* json.c: a report as JSON. Jansson encodes a row at a time, so a large table is never copied. */
#include "render/json.h"

#include "base/short_name.h"
#include "render/rows.h"
#include "render/writers.h"

json_t *wl_json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *cell_value(wl_type type, const wl_cell *cell)
{
    if (!cell->is_known)
        return json_null();
    switch (type) {
    case WL_TYPE_TEXT:
        return wl_json_text(cell->text);
    case WL_TYPE_INTEGER:
        return json_integer(cell->integer);
    case WL_TYPE_NUMBER:
        return json_real(cell->number);
    case WL_TYPE_FLAG:
        return json_boolean(cell->flag);
    }
    g_assert_not_reached();
}

/* Takes the value. Escaping all but ASCII keeps C1 and bidi controls off the terminal. */
static void write_value(const char *before, json_t *value, FILE *out)
{
    fputs(before, out);
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    json_decref(value);
}

static json_t *row_value(const wl_table *table, size_t row)
{
    json_t *object = json_object();
    for (guint i = 0; i < table->columns->len; i++) {
        const wl_column *column = wl_table_column(table, i);
        json_object_set_new(object, column->name,
                            cell_value(column->type, wl_table_cell(table, row, i)));
    }
    return object;
}

static void write_rows(const wl_table *table, size_t limit, FILE *out)
{
    g_auto(wl_rows) shown = wl_select_rows(table, limit);
    fputs(": [", out);
    for (size_t i = 0; i < shown.count; i++)
        write_value(i ? ",\n   " : "\n   ", row_value(table, shown.rows[i]), out);
    fputc(']', out);
}

static json_t *note_value(const wl_note *note)
{
    return json_pack("{s:s, s:o, s:o}", "level", note->is_warning ? "warning" : "info", "code",
                     wl_json_text(note->code), "text", wl_json_text(note->text));
}

void wl_write_json(const wl_report *report, const wl_render_options *options, FILE *out,
                   G_GNUC_UNUSED FILE *aside)
{
    write_value("{\"view\": ", wl_json_text(report->view), out);
    fputs(",\n \"tables\": {", out);
    for (guint i = 0; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        write_value(i ? ",\n  " : "\n  ", wl_json_text(table->name), out);
        write_rows(table, options->limit, out);
    }
    fputs("},\n \"notes\": [", out);
    for (guint i = 0; i < report->notes->len; i++)
        write_value(i ? ",\n  " : "\n  ", note_value(&g_array_index(report->notes, wl_note, i)),
                    out);
    fputs("]}\n", out);
}

char *wl_json_dump(const json_t *value)
{
    return json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
}

static json_t *layout_value(const wl_table *table)
{
    static const char *const layouts[] = {[WL_LAYOUT_RANKED] = "ranked",
                                          [WL_LAYOUT_WHOLE] = "whole",
                                          [WL_LAYOUT_FACTS] = "facts",
                                          [WL_LAYOUT_TREE] = "tree",
                                          [WL_LAYOUT_LISTING] = "listing"};
    static const char *const types[] = {[WL_TYPE_TEXT] = "text",
                                        [WL_TYPE_INTEGER] = "integer",
                                        [WL_TYPE_NUMBER] = "number",
                                        [WL_TYPE_FLAG] = "flag"};
    static const char *const shows[] = {
        [WL_SHOW_PLAIN] = "plain",   [WL_SHOW_NEVER] = "never", [WL_SHOW_IF_KNOWN] = "if-known",
        [WL_SHOW_SYMBOL] = "symbol", [WL_SHOW_PATH] = "path",   [WL_SHOW_CODE] = "code",
        [WL_SHOW_BAR] = "bar"};
    json_int_t rows = (json_int_t)wl_table_rows(table);
    json_t *columns = json_array();
    for (guint i = 0; i < table->columns->len; i++) {
        const wl_column *column = wl_table_column(table, i);
        json_array_append_new(columns, json_pack("{s:s, s:s, s:s, s:s?}", "name", column->name,
                                                 "type", types[column->type], "show",
                                                 shows[column->show], "title", column->title));
    }
    return json_pack("{s:o, s:o, s:s, s:b, s:I, s:o}", "title", wl_json_text(table->title),
                     "picked", wl_json_text(table->picked), "layout", layouts[table->layout],
                     "is_detail", table->is_detail, "rows", rows, "columns", columns);
}

static json_t *row_with_short_names(const wl_table *table, size_t row)
{
    json_t *object = row_value(table, row);
    for (guint i = 0; i < table->columns->len; i++) {
        const wl_cell *cell = wl_table_cell(table, row, i);
        if (wl_table_column(table, i)->show != WL_SHOW_SYMBOL)
            continue;
        g_autofree char *name = g_strconcat(wl_table_column(table, i)->name, "_short", NULL);
        g_autofree char *text = cell->is_known ? wl_short_name(cell->text) : NULL;
        json_object_set_new(object, name, wl_json_text(text));
    }
    return object;
}

json_t *wl_report_json(const wl_report *report, size_t limit)
{
    json_t *tables = json_object();
    json_t *layout = json_object();
    json_t *notes = json_array();
    for (guint i = 0; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        g_auto(wl_rows) shown = wl_select_rows(table, limit);
        json_t *rows = json_array();
        for (size_t row = 0; row < shown.count; row++)
            json_array_append_new(rows, row_with_short_names(table, shown.rows[row]));
        json_object_set_new(tables, table->name, rows);
        json_object_set_new(layout, table->name, layout_value(table));
    }
    for (guint i = 0; i < report->notes->len; i++)
        json_array_append_new(notes, note_value(&g_array_index(report->notes, wl_note, i)));
    return json_pack("{s:s, s:o, s:o, s:o}", "view", report->view, "tables", tables, "notes", notes,
                     "layout", layout);
}
