/* csv.c: the first table of a report as CSV, quoted as RFC 4180 says. */
#include <inttypes.h>
#include <string.h>

#include "render/notes.h"
#include "render/printable.h"
#include "render/rows.h"
#include "render/writers.h"

static void write_text(const char *text, FILE *out)
{
    g_autofree char *safe = wl_printable_keeping(text, "\t\n");
    bool is_quoted = strpbrk(safe, ",\"\n") != NULL;
    if (is_quoted)
        fputc('"', out);
    /* A spreadsheet would run the cell as a formula. */
    if (*text && strchr("=+-@\t\r", *text))
        fputc('\'', out);
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
    }
    if (is_quoted)
        fputc('"', out);
}

static void write_cell(wl_type type, const wl_cell *cell, FILE *out)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (!cell->is_known)
        return;
    switch (type) {
    case WL_TYPE_TEXT:
        write_text(cell->text, out);
        break;
    case WL_TYPE_INTEGER:
        fprintf(out, "%" PRId64, cell->integer);
        break;
    case WL_TYPE_NUMBER:
        fputs(g_ascii_formatd(number, sizeof number, "%.12g", cell->number), out);
        break;
    case WL_TYPE_FLAG:
        fputs(cell->flag ? "true" : "false", out);
        break;
    }
}

static void write_table(const wl_table *table, size_t limit, FILE *out)
{
    guint columns = table->columns->len;
    for (guint column = 0; column < columns; column++) {
        write_text(wl_table_column(table, column)->name, out);
        fputc(column + 1 < columns ? ',' : '\n', out);
    }
    g_auto(wl_rows) shown = wl_select_rows(table, limit);
    for (size_t i = 0; i < shown.count; i++) {
        for (guint column = 0; column < columns; column++) {
            write_cell(wl_table_column(table, column)->type,
                       wl_table_cell(table, shown.rows[i], column), out);
            fputc(column + 1 < columns ? ',' : '\n', out);
        }
    }
}

static void name_other_tables(const wl_report *report, const wl_terminal *terminal, FILE *aside)
{
    g_autoptr(GString) text = g_string_new("CSV holds one table; --table NAME chooses another:");
    for (guint i = 1; i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        g_string_append_printf(text, "%s %s", i > 1 ? "," : "", table->name);
    }
    wl_write_note(&(wl_note){.text = text->str}, terminal, aside);
}

void wl_write_csv(const wl_report *report, const wl_render_options *options, FILE *out, FILE *aside)
{
    if (report->tables->len > 0)
        write_table(report->tables->pdata[0], options->limit, out);
    /* Both streams may lead to one place, where the notes should come last. */
    fflush(out);
    wl_terminal terminal = wl_terminal_of(aside);
    wl_write_notes(report, &terminal, aside);
    if (report->tables->len > 1)
        name_other_tables(report, &terminal, aside);
}
