/* catalog.c: numbers a capture's source files and functions. */
#include "resolve/catalog.h"

struct wl_catalog {
    wl_sink out;
    GStringChunk *text;
    GPtrArray *paths;
    GPtrArray *functions; /* wl_function_record */
    GHashTable *file_numbers;
    GHashTable *function_numbers;
};

static guint hash_function(const void *key)
{
    const wl_function_record *function = key;
    return g_str_hash(function->name) ^ (guint)function->line;
}

static gboolean is_same_function(const void *left, const void *right)
{
    const wl_function_record *a = left;
    const wl_function_record *b = right;
    return a->line == b->line && a->file == b->file && strcmp(a->name, b->name) == 0;
}

wl_catalog *wl_catalog_new(wl_sink out)
{
    wl_catalog *catalog = g_new0(wl_catalog, 1);
    catalog->out = out;
    catalog->text = g_string_chunk_new(1 << 16);
    catalog->paths = g_ptr_array_new();
    catalog->functions = g_ptr_array_new_with_free_func(g_free);
    catalog->file_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    catalog->function_numbers = g_hash_table_new(hash_function, is_same_function);
    return catalog;
}

void wl_catalog_free(wl_catalog *catalog)
{
    g_hash_table_unref(catalog->function_numbers);
    g_hash_table_unref(catalog->file_numbers);
    g_ptr_array_unref(catalog->functions);
    g_ptr_array_unref(catalog->paths);
    g_string_chunk_free(catalog->text);
    g_free(catalog);
}

static uint32_t append(GPtrArray *items, GHashTable *numbers, void *item)
{
    g_ptr_array_add(items, item);
    g_hash_table_insert(numbers, item, GUINT_TO_POINTER(items->len));
    return items->len;
}

static uint32_t add_file(wl_catalog *catalog, const char *path)
{
    return append(catalog->paths, catalog->file_numbers,
                  g_string_chunk_insert(catalog->text, path));
}

static uint32_t add_function(wl_catalog *catalog, const wl_function_record *function)
{
    wl_function_record *copy = g_memdup2(function, sizeof *function);
    copy->name = g_string_chunk_insert(catalog->text, function->name);
    return append(catalog->functions, catalog->function_numbers, copy);
}

void wl_catalog_learn(wl_catalog *catalog, const wl_record *record)
{
    if (record->type == WL_RECORD_FILE)
        add_file(catalog, record->text.text);
    else
        add_function(catalog, &record->function);
}

uint32_t wl_catalog_file(wl_catalog *catalog, const char *path)
{
    if (!path)
        return 0;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(catalog->file_numbers, path));
    if (number)
        return number;
    WL_PUT(catalog->out, FILE, .text = {path});
    return add_file(catalog, path);
}

uint32_t wl_catalog_function(wl_catalog *catalog, const wl_function_record *function)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(catalog->function_numbers, function));
    if (number)
        return number;
    WL_PUT(catalog->out, FUNCTION, .function = *function);
    return add_function(catalog, function);
}

const char *wl_catalog_path(const wl_catalog *catalog, uint32_t file)
{
    return file - 1 < catalog->paths->len ? catalog->paths->pdata[file - 1] : NULL;
}

const wl_function_record *wl_catalog_function_at(const wl_catalog *catalog, uint32_t function)
{
    return function - 1 < catalog->functions->len ? catalog->functions->pdata[function - 1] : NULL;
}
