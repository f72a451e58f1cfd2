/* json.c: a report as JSON. Jansson encodes a row at a time, so a large table is never copied. */
#include <jansson.h>

#include "render/selection.h"
#include "render/writers.h"

static json_t *text_value(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *cell_value(wl_type type, const wl_cell *cell)
{
    if (!cell->is_known)
        return json_null();
    switch (type) {
    case WL_TYPE_TEXT:
        return text_value(cell->text);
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
    g_auto(wl_selection) shown = wl_select_rows(table, limit);
    fputs(": [", out);
    for (size_t i = 0; i < shown.count; i++)
        write_value(i ? ",\n   " : "\n   ", row_value(table, shown.rows[i]), out);
    fputc(']', out);
}

static json_t *note_value(const wl_note *note)
{
    return json_pack("{s:s, s:o, s:o}", "level", note->is_warning ? "warning" : "info", "code",
                     text_value(note->code), "text", text_value(note->text));
}

void wl_write_json(const wl_report *report, const wl_render_options *options, FILE *out,
                   G_GNUC_UNUSED FILE *aside)
{
    write_value("{\"view\": ", text_value(report->view), out);
    fputs(",\n \"tables\": {", out);
    for (guint i = 0; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        write_value(i ? ",\n  " : "\n  ", text_value(table->name), out);
        write_rows(table, options->limit, out);
    }
    fputs("},\n \"notes\": [", out);
    for (guint i = 0; i < report->notes->len; i++)
        write_value(i ? ",\n  " : "\n  ", note_value(&g_array_index(report->notes, wl_note, i)),
                    out);
    fputs("]}\n", out);
}
