/* cell.c: words for columns and their values. */
#include "render/cell.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/short_name.h"
#include "render/printable.h"

typedef struct {
    const char *suffix; /* the last words of a column's name */
    const char *symbol;
    int decimals;
} unit;

/* The first match wins: "per_s" is a rate, not a time. */
static const unit units[] = {
    {"per_s", "/s", 1}, {"s", " s", 3}, {"ms", " ms", 2},   {"pct", "%", 1},
    {"j", " J", 3},     {"w", " W", 2}, {"bytes", " B", 0}, {"c", " C", 1},
};

static const unit *unit_of(const wl_column *column)
{
    if (!wl_is_measure(column))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (!g_str_has_suffix(column->name, units[i].suffix))
            continue;
        size_t start = strlen(column->name) - strlen(units[i].suffix);
        if (start == 0 || column->name[start - 1] == '_')
            return &units[i];
    }
    return NULL;
}

static bool has_unit(const wl_column *column, const char *suffix)
{
    const unit *found = unit_of(column);
    return found && strcmp(found->suffix, suffix) == 0;
}

bool wl_is_measure(const wl_column *column)
{
    static const char *const identifiers[] = {"pid", "tid", "cpu", "line", "depth", "mhz", NULL};
    return (column->type == WL_TYPE_INTEGER || column->type == WL_TYPE_NUMBER) &&
           !g_strv_contains(identifiers, column->name);
}

bool wl_is_column_shown(const wl_table *table, size_t column, const wl_rows *shown)
{
    const wl_column *about = wl_table_column(table, column);
    if (about->show != WL_SHOW_IF_KNOWN)
        return about->show != WL_SHOW_NEVER;
    for (size_t i = 0; i < shown->count; i++) {
        const wl_cell *cell = wl_table_cell(table, shown->rows[i], column);
        if (cell->is_known && (about->type != WL_TYPE_FLAG || cell->flag))
            return true;
    }
    return false;
}

char *wl_column_label(const wl_column *column)
{
    if (column->title)
        return wl_printable(column->title);
    char *label = g_strdelimit(wl_printable(column->name), "_", ' ');
    const unit *found = unit_of(column);
    if (found && strlen(label) > strlen(found->suffix))
        label[strlen(label) - strlen(found->suffix) - 1] = '\0';
    return label;
}

char *wl_column_header(const wl_column *column)
{
    g_autofree char *label = wl_column_label(column);
    return g_strconcat(label, !column->title && has_unit(column, "pct") ? " %" : "", NULL);
}

static char *group_thousands(const char *number, const char *symbol)
{
    GString *text = g_string_new(number);
    size_t start = strcspn(number, "0123456789");
    for (size_t at = start + strspn(number + start, "0123456789"); at > start + 3; at -= 3)
        g_string_insert_c(text, (gssize)at - 3, ',');
    return g_string_free(g_string_append(text, symbol), FALSE);
}

static char *format_fixed(double value, int decimals, const char *symbol)
{
    /* A little is not nothing: it reads "<0.1%" rather than "0.0%". */
    double step = pow(10, -decimals);
    bool is_tiny = value > 0 && value < step / 2;
    if (fabs(value) < step / 2)
        value = is_tiny ? step : 0;
    char format[] = {'%', '.', (char)('0' + decimals), fabs(value) < 1e18 ? 'f' : 'e', '\0'};
    char number[G_ASCII_DTOSTR_BUF_SIZE] = "<";
    g_ascii_formatd(number + is_tiny, sizeof number - 1, format, value);
    return group_thousands(number, symbol);
}

static char *format_bytes(double bytes)
{
    static const char *const symbols[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
    size_t scale = 0;
    for (; fabs(bytes) >= 1023.95 && scale + 1 < G_N_ELEMENTS(symbols); scale++)
        bytes /= 1024;
    return format_fixed(bytes, scale ? 1 : 0, symbols[scale]);
}

/* `largest` is the greatest magnitude in the column. */
static char *format_number(const wl_column *column, double value, double largest)
{
    if (has_unit(column, "bytes"))
        return format_bytes(value);
    if (has_unit(column, "s") && largest > 0 && largest < 0.01)
        return format_fixed(value * 1e3, 3, " ms");
    const unit *found = unit_of(column);
    if (found)
        return format_fixed(value, found->decimals, found->symbol);
    if (value == 0 || fabs(value) >= 1000)
        return format_fixed(value, 0, "");
    return format_fixed(value, fabs(value) >= 1 ? 2 : 3, "");
}

static char *format_cell(const wl_table *table, size_t row, size_t column, double largest)
{
    const wl_column *about = wl_table_column(table, column);
    const wl_cell *cell = wl_table_cell(table, row, column);
    if (!cell->is_known)
        return NULL;
    if (about->type == WL_TYPE_FLAG)
        return g_strdup(cell->flag ? "yes" : "no");
    if (about->type == WL_TYPE_TEXT)
        return about->show == WL_SHOW_CODE ? wl_printable_code(cell->text)
                                           : wl_printable(cell->text);
    double value = wl_value_at(table, row, (int)column);
    if (!wl_is_measure(about))
        return g_strdup_printf("%.0f", value);
    if (about->type == WL_TYPE_NUMBER || unit_of(about))
        return format_number(about, value, largest);
    g_autofree char *digits = g_strdup_printf("%" PRId64, cell->integer);
    return group_thousands(digits, "");
}

/* Shortens each name that is not yet done, unless a different name would then read the same. */
static void shorten_distinct(GPtrArray *names, bool *is_done, char *(*shorten)(const char *))
{
    g_autoptr(GPtrArray) shorts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        char *text = name && !is_done[i] ? shorten(name) : NULL;
        g_ptr_array_add(shorts, text);
        if (!text)
            continue;
        const char *owner = g_hash_table_lookup(owners, text);
        if (owner && strcmp(owner, name) != 0)
            g_hash_table_add(shared, text);
        g_hash_table_insert(owners, text, name);
    }
    for (guint i = 0; i < names->len; i++) {
        if (shorts->pdata[i] && !g_hash_table_contains(shared, shorts->pdata[i])) {
            g_free(names->pdata[i]);
            names->pdata[i] = g_steal_pointer(&shorts->pdata[i]);
            is_done[i] = true;
        }
    }
}

GPtrArray *wl_column_texts(const wl_table *table, size_t column, const wl_rows *shown)
{
    double largest = 0;
    for (size_t i = 0; i < shown->count; i++)
        largest = fmax(largest, fabs(wl_value_at(table, shown->rows[i], (int)column)));
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < shown->count; i++)
        g_ptr_array_add(texts, format_cell(table, shown->rows[i], column, largest));
    if (wl_table_column(table, column)->show == WL_SHOW_SYMBOL) {
        g_autofree bool *is_done = g_new0(bool, texts->len);
        shorten_distinct(texts, is_done, wl_short_name);
        shorten_distinct(texts, is_done, wl_short_signature);
    }
    return texts;
}
