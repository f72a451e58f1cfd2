/* table.c: builds the tables and notes of a report. */
#include "analysis/table.h"

#include <math.h>

#include "base/suggest.h"

static void free_table(void *pointer)
{
    wl_table *table = pointer;
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_free(table);
}

wl_report *wl_report_new(const char *view)
{
    wl_report *report = g_new0(wl_report, 1);
    report->text = g_string_chunk_new(1 << 16);
    report->view = g_string_chunk_insert(report->text, view);
    report->tables = g_ptr_array_new_with_free_func(free_table);
    report->notes = g_array_new(FALSE, FALSE, sizeof(wl_note));
    return report;
}

void wl_report_free(wl_report *report)
{
    g_ptr_array_unref(report->tables);
    g_array_unref(report->notes);
    g_string_chunk_free(report->text);
    g_free(report);
}

wl_table *wl_report_add_table(wl_report *report, const char *name, wl_layout layout)
{
    wl_table *table = g_new0(wl_table, 1);
    table->name = g_string_chunk_insert(report->text, name);
    table->layout = layout;
    table->columns = g_array_new(FALSE, FALSE, sizeof(wl_column));
    table->cells = g_array_new(FALSE, FALSE, sizeof(wl_cell));
    table->text = report->text;
    g_ptr_array_add(report->tables, table);
    return table;
}

void wl_report_add_note(wl_report *report, bool is_warning, const char *code, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wl_note note = {is_warning, g_string_chunk_insert(report->text, code),
                    g_string_chunk_insert(report->text, text)};
    g_array_append_val(report->notes, note);
}

bool wl_report_keep_table(wl_report *report, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < report->tables->len; i++) {
        wl_table *table = report->tables->pdata[i];
        if (strcmp(table->name, name) == 0) {
            g_ptr_array_remove_range(report->tables, 0, i);
            g_ptr_array_set_size(report->tables, 1);
            table->is_detail = false;
            table->text_rows = 0;
            return true;
        }
        g_ptr_array_add(names, (void *)table->name);
    }
    return wl_fail_unknown(error, "table", name, names);
}

void wl_table_set_title(wl_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *title = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table->title = g_string_chunk_insert(table->text, title);
}

void wl_table_add_columns(wl_table *table, const wl_column *columns, size_t count)
{
    g_assert(table->cells->len == 0);
    g_array_append_vals(table->columns, columns, (guint)count);
}

int wl_table_find_column(const wl_table *table, const char *name)
{
    for (guint i = 0; i < table->columns->len; i++)
        if (strcmp(wl_table_column(table, i)->name, name) == 0)
            return (int)i;
    return -1;
}

void wl_table_hide_column(wl_table *table, const char *name)
{
    g_array_index(table->columns, wl_column, wl_table_find_column(table, name)).show =
        WL_SHOW_NEVER;
}

static void put(wl_table *table, wl_type type, wl_cell cell)
{
    g_assert(wl_table_column(table, table->cells->len % table->columns->len)->type == type);
    g_array_append_val(table->cells, cell);
}

void wl_put_text(wl_table *table, const char *text)
{
    const char *copy = text ? g_string_chunk_insert_const(table->text, text) : NULL;
    put(table, WL_TYPE_TEXT, (wl_cell){.is_known = text != NULL, .text = copy});
}

void wl_put_integer(wl_table *table, int64_t integer)
{
    put(table, WL_TYPE_INTEGER, (wl_cell){.is_known = true, .integer = integer});
}

void wl_put_number(wl_table *table, double number)
{
    put(table, WL_TYPE_NUMBER, (wl_cell){.is_known = isfinite(number), .number = number});
}

void wl_put_flag(wl_table *table, bool flag)
{
    put(table, WL_TYPE_FLAG, (wl_cell){.is_known = true, .flag = flag});
}

void wl_put_unknown(wl_table *table)
{
    wl_cell unknown = {0};
    g_array_append_val(table->cells, unknown);
}

void wl_put_count(wl_table *table, uint64_t count)
{
    put(table, WL_TYPE_INTEGER,
        (wl_cell){.is_known = count != UINT64_MAX, .integer = (int64_t)count});
}

void wl_put_seconds(wl_table *table, uint64_t time_ns)
{
    wl_put_number(table, time_ns == UINT64_MAX ? NAN : (double)time_ns / 1e9);
}

void wl_put_percent(wl_table *table, uint64_t part, uint64_t whole)
{
    bool is_known = part != UINT64_MAX && whole != UINT64_MAX && whole != 0;
    wl_put_number(table, is_known ? 100.0 * (double)part / (double)whole : NAN);
}
