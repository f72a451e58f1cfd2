/* excerpts.c: stores the source of the functions that samples passed through. */
#include "resolve/excerpts.h"

#include "base/index.h"
#include "resolve/java_source.h"
#include "resolve/java_syntax.h"

enum {
    LINES_ABOVE = 2, /* the return type and attributes often come before the name */
    MOST_FUNCTION_LINES = 1000,
    BLOCK_LINES = 32, /* what is stored around a line whose function is too long or unknown */
    MOST_LINE_BYTES = 2000,
};

typedef struct {
    const wl_image *image;
    uint32_t file, declared_line, line;
    const char *java_class; /* NULL for other languages */
} request;

/* A file as one JVM, or else all modules, know it. It is read once, early in the run, so that later
 * edits change nothing. */
typedef struct {
    uint32_t file, module;
    bool is_settled;
    wl_source_file *text; /* NULL if it is not to be had */
    GArray *members;      /* of a .java file */
    GArray *stored;       /* a wl_line_span for each excerpt in the capture */
    guint stored_earlier; /* how many of those are not this resolver's */
} version;

struct wl_excerpts {
    const wl_resolve_options *options;
    const wl_catalog *catalog;
    wl_sink out;
    GArray *requests;
    wl_index *requested; /* (file and line, declared line) */
    wl_index *index;     /* (file, module), into `versions` */
    GPtrArray *versions;
    wl_java_source *java;
};

static void free_version(void *pointer)
{
    version *self = pointer;
    g_clear_pointer(&self->text, wl_source_file_free);
    g_clear_pointer(&self->members, g_array_unref);
    g_array_unref(self->stored);
    g_free(self);
}

wl_excerpts *wl_excerpts_new(const wl_resolve_options *options, const wl_catalog *catalog,
                             wl_sink out)
{
    wl_excerpts *excerpts = g_new0(wl_excerpts, 1);
    *excerpts = (wl_excerpts){.options = options, .catalog = catalog, .out = out};
    excerpts->requests = g_array_new(FALSE, FALSE, sizeof(request));
    excerpts->requested = wl_index_new();
    excerpts->index = wl_index_new();
    excerpts->versions = g_ptr_array_new_with_free_func(free_version);
    excerpts->java = wl_java_source_new(options);
    return excerpts;
}

void wl_excerpts_free(wl_excerpts *excerpts)
{
    wl_java_source_free(excerpts->java);
    g_ptr_array_unref(excerpts->versions);
    wl_index_free(excerpts->index);
    wl_index_free(excerpts->requested);
    g_array_unref(excerpts->requests);
    g_free(excerpts);
}

static version *version_of(wl_excerpts *excerpts, uint32_t file, uint32_t module)
{
    uint32_t at = wl_index_add(excerpts->index, file, module);
    if (at == excerpts->versions->len) {
        version fresh = {file, module, .stored = g_array_new(FALSE, FALSE, sizeof(wl_line_span))};
        g_ptr_array_add(excerpts->versions, g_memdup2(&fresh, sizeof fresh));
    }
    return excerpts->versions->pdata[at];
}

void wl_excerpts_learn(wl_excerpts *excerpts, const wl_source_record *source)
{
    wl_line_span span = {(uint32_t)source->first_line, (uint32_t)source->first_line - 1};
    for (const char *end = source->text; (end = strchr(end, '\n')); end++)
        span.last++;
    version *known = version_of(excerpts, (uint32_t)source->file, (uint32_t)source->module);
    g_array_append_val(known->stored, span);
    known->stored_earlier++;
}

void wl_excerpts_want_line(wl_excerpts *excerpts, const wl_image *image, uint32_t file,
                           uint32_t declared_line, uint32_t line)
{
    request next = {image, file, declared_line <= line ? declared_line : 0, line, NULL};
    if (line && wl_catalog_path(excerpts->catalog, file) &&
        wl_index_is_new(excerpts->requested, (uint64_t)file << 32 | line, next.declared_line))
        g_array_append_val(excerpts->requests, next);
}

void wl_excerpts_want_java(wl_excerpts *excerpts, const wl_image *image, const char *class_name,
                           uint32_t file, uint32_t first_line, uint32_t line)
{
    /* A report need not unpack the many files that the result has already. */
    const version *known = version_of(excerpts, file, image->number);
    for (guint i = 0; i < known->stored_earlier; i++)
        if (wl_line_span_holds(g_array_index(known->stored, wl_line_span, i), line))
            return;
    request next = {image, file, first_line, line, class_name};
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

static void seek_text(wl_excerpts *excerpts, const request *wanted, version *known)
{
    const char *path = wl_catalog_path(excerpts->catalog, wanted->file);
    known->text = wanted->java_class
                      ? wl_java_source_find(excerpts->java, wanted->image, wanted->java_class, path)
                      : wl_source_file_find(path, wanted->image, excerpts->options);
    known->is_settled = known->text || !wanted->java_class;
    /* Two versions of a file must not mix. */
    if (known->text && known->text->is_newer_than_binary && known->stored_earlier)
        g_clear_pointer(&known->text, wl_source_file_free);
    if (known->text && wanted->java_class && g_str_has_suffix(path, ".java"))
        known->members = wl_java_members(known->text);
}

static bool leads_into_next(const char *line)
{
    return line[strspn(line, " \t")] && !strpbrk(line, "};#");
}

/* All 0 if it cannot be told. */
static wl_line_span function_span(const request *wanted, const version *known)
{
    if (known->members)
        return wl_java_member_at(known->members, wanted->declared_line, wanted->line);
    if (wanted->java_class || !wanted->declared_line)
        return (wl_line_span){0};
    uint32_t first = wanted->declared_line;
    while (first > 1 && wanted->declared_line - first < LINES_ABOVE &&
           leads_into_next(known->text->lines->pdata[first - 2]))
        first--;
    return (wl_line_span){first, wl_source_file_function_end(known->text, wanted->declared_line,
                                                             wanted->line, MOST_FUNCTION_LINES)};
}

static bool is_stored(const version *known, wl_line_span span)
{
    for (guint i = known->stored->len; i-- > 0;) {
        wl_line_span other = g_array_index(known->stored, wl_line_span, i);
        if (other.first == span.first && other.last == span.last)
            return true;
    }
    return false;
}

static void write_excerpt(wl_excerpts *excerpts, const request *wanted, version *known)
{
    const wl_source_file *file = known->text;
    wl_line_span span = function_span(wanted, known);
    if (!span.last || span.last - span.first > MOST_FUNCTION_LINES + LINES_ABOVE) {
        span.first = (wanted->line - 1) / BLOCK_LINES * BLOCK_LINES + 1;
        span.last = MIN(span.first + BLOCK_LINES - 1, file->lines->len);
    }
    if (is_stored(known, span))
        return;
    g_array_append_val(known->stored, span);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t line = span.first; line <= span.last; line++) {
        const char *content = file->lines->pdata[line - 1];
        g_string_append_len(text, content, (gssize)strnlen(content, MOST_LINE_BYTES));
        g_string_append_c(text, '\n');
    }
    WL_PUT(
        excerpts->out, SOURCE,
        .source = {known->file, span.first, file->is_newer_than_binary, text->str, known->module});
}

void wl_excerpts_write(wl_excerpts *excerpts)
{
    guint waiting = 0;
    for (guint i = 0; i < excerpts->requests->len && !excerpts->options->skips_source; i++) {
        request wanted = g_array_index(excerpts->requests, request, i);
        version *known =
            version_of(excerpts, wanted.file, wanted.java_class ? wanted.image->number : 0);
        if (!known->is_settled)
            seek_text(excerpts, &wanted, known);
        if (!known->is_settled)
            g_array_index(excerpts->requests, request, waiting++) = wanted;
        else if (known->text && wanted.line <= known->text->lines->len)
            write_excerpt(excerpts, &wanted, known);
    }
    g_array_set_size(excerpts->requests, waiting);
}
