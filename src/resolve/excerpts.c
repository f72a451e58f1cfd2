/* excerpts.c: stores the source of the functions that samples passed through. */
#include "resolve/excerpts.h"

#include "base/index.h"
#include "resolve/source_file.h"

enum {
    LINES_ABOVE = 2, /* the return type and attributes often come before the name */
    MOST_FUNCTION_LINES = 1000,
    BLOCK_LINES = 32, /* what is stored around a line whose function is too long or unknown */
    MOST_LINE_BYTES = 2000,
    STORED_EARLIER = 0, /* with line 0, marks a file in `written` */
};

typedef struct {
    const wl_image *image;
    uint32_t file, declared_line, line;
} request;

struct wl_excerpts {
    const wl_resolve_options *options;
    const wl_catalog *catalog;
    wl_sink out;
    GArray *requests;
    wl_index *requested; /* (file and line, declared line) */
    wl_index *written;   /* (file and first line, last line) */
    /* By file number; NULL for one that is not to be had. A file is read once, early in the run, so
     * that later edits change nothing. */
    GHashTable *files;
};

static void free_file(void *file)
{
    if (file)
        wl_source_file_free(file);
}

wl_excerpts *wl_excerpts_new(const wl_resolve_options *options, const wl_catalog *catalog,
                             wl_sink out)
{
    wl_excerpts *excerpts = g_new0(wl_excerpts, 1);
    *excerpts = (wl_excerpts){.options = options, .catalog = catalog, .out = out};
    excerpts->requests = g_array_new(FALSE, FALSE, sizeof(request));
    excerpts->requested = wl_index_new();
    excerpts->written = wl_index_new();
    excerpts->files = g_hash_table_new_full(NULL, NULL, NULL, free_file);
    return excerpts;
}

void wl_excerpts_free(wl_excerpts *excerpts)
{
    g_hash_table_unref(excerpts->files);
    wl_index_free(excerpts->written);
    wl_index_free(excerpts->requested);
    g_array_unref(excerpts->requests);
    g_free(excerpts);
}

void wl_excerpts_learn(wl_excerpts *excerpts, const wl_source_record *source)
{
    uint64_t last = source->first_line - 1;
    for (const char *end = source->text; (end = strchr(end, '\n')); end++)
        last++;
    wl_index_add(excerpts->written, source->file << 32 | source->first_line, (uint32_t)last);
    wl_index_add(excerpts->written, source->file << 32, STORED_EARLIER);
}

void wl_excerpts_want_line(wl_excerpts *excerpts, const wl_image *image, uint32_t file,
                           uint32_t declared_line, uint32_t line)
{
    request next = {image, file, declared_line <= line ? declared_line : 0, line};
    if (line && wl_catalog_path(excerpts->catalog, file) &&
        wl_index_is_new(excerpts->requested, (uint64_t)file << 32 | line, next.declared_line))
        g_array_append_val(excerpts->requests, next);
}

void wl_excerpts_want(wl_excerpts *excerpts, const wl_image *image, wl_list chain)
{
    for (size_t at = 0; at + WL_NAMES_STRIDE <= chain.count; at += WL_NAMES_STRIDE) {
        const wl_function_record *function =
            wl_catalog_function_at(excerpts->catalog, chain.items[at]);
        uint32_t file = chain.items[at + 1];
        wl_excerpts_want_line(excerpts, image, file,
                              function && function->file == file ? (uint32_t)function->line : 0,
                              chain.items[at + 2]);
    }
}

static const wl_source_file *file_for(wl_excerpts *excerpts, const request *wanted)
{
    void *key = GUINT_TO_POINTER(wanted->file), *file = NULL;
    if (!g_hash_table_lookup_extended(excerpts->files, key, NULL, &file)) {
        file = wl_source_file_find(wl_catalog_path(excerpts->catalog, wanted->file), wanted->image,
                                   excerpts->options);
        /* Two versions of a file must not mix. */
        if (file && ((wl_source_file *)file)->is_newer_than_binary &&
            wl_index_find(excerpts->written, (uint64_t)wanted->file << 32, STORED_EARLIER) !=
                WL_INDEX_NONE)
            g_clear_pointer(&file, free_file);
        g_hash_table_insert(excerpts->files, key, file);
    }
    return file;
}

static bool leads_into_next(const char *line)
{
    return line[strspn(line, " \t")] && !strpbrk(line, "};#");
}

static void write_excerpt(wl_excerpts *excerpts, const request *wanted, const wl_source_file *file)
{
    uint32_t first = wanted->declared_line;
    while (first > 1 && wanted->declared_line - first < LINES_ABOVE &&
           leads_into_next(file->lines->pdata[first - 2]))
        first--;
    uint32_t last = wanted->declared_line
                        ? wl_source_file_function_end(file, wanted->declared_line, wanted->line,
                                                      MOST_FUNCTION_LINES)
                        : 0;
    if (!last) {
        first = (wanted->line - 1) / BLOCK_LINES * BLOCK_LINES + 1;
        last = MIN(first + BLOCK_LINES - 1, file->lines->len);
    }
    if (!wl_index_is_new(excerpts->written, (uint64_t)wanted->file << 32 | first, last))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t line = first; line <= last; line++) {
        const char *content = file->lines->pdata[line - 1];
        g_string_append_len(text, content, (gssize)strnlen(content, MOST_LINE_BYTES));
        g_string_append_c(text, '\n');
    }
    WL_PUT(excerpts->out, SOURCE,
           .source = {wanted->file, first, file->is_newer_than_binary, text->str});
}

void wl_excerpts_write(wl_excerpts *excerpts)
{
    for (guint i = 0; i < excerpts->requests->len && !excerpts->options->skips_source; i++) {
        const request *wanted = &g_array_index(excerpts->requests, request, i);
        const wl_source_file *file = file_for(excerpts, wanted);
        if (file && wanted->line <= file->lines->len)
            write_excerpt(excerpts, wanted, file);
    }
    g_array_set_size(excerpts->requests, 0);
}
