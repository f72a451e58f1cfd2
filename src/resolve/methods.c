/* methods.c: the lines of generated code that a capture names. */
#include "resolve/methods.h"

#include "base/index.h"

typedef struct {
    const char *class_name, *file;
    uint32_t line;
} declaration;

typedef struct {
    const wl_image *image;
    uint32_t method, line;
} method_line;

struct wl_methods {
    GStringChunk *texts;
    GArray *declarations; /* by method, from element 0 on */
    wl_index *seen;       /* (module and method, line) */
    GArray *waiting;      /* method_line */
};

wl_methods *wl_methods_new(void)
{
    wl_methods *methods = g_new(wl_methods, 1);
    *methods =
        (wl_methods){g_string_chunk_new(1 << 12), g_array_new(FALSE, FALSE, sizeof(declaration)),
                     wl_index_new(), g_array_new(FALSE, FALSE, sizeof(method_line))};
    return methods;
}

void wl_methods_free(wl_methods *methods)
{
    g_array_unref(methods->waiting);
    wl_index_free(methods->seen);
    g_array_unref(methods->declarations);
    g_string_chunk_free(methods->texts);
    g_free(methods);
}

void wl_methods_learn(wl_methods *methods, const wl_method_record *method)
{
    declaration next = {g_string_chunk_insert_const(methods->texts, method->class_name),
                        g_string_chunk_insert_const(methods->texts, method->file),
                        (uint32_t)method->line};
    g_array_append_val(methods->declarations, next);
}

void wl_methods_learn_chain(wl_methods *methods, const wl_image *image, wl_list chain)
{
    for (size_t at = 0; at + WL_JIT_NAMES_STRIDE <= chain.count; at += WL_JIT_NAMES_STRIDE) {
        method_line next = {image, chain.items[at], chain.items[at + 1]};
        if (next.line && next.method - 1 < methods->declarations->len &&
            wl_index_is_new(methods->seen, (uint64_t)image->number << 32 | next.method, next.line))
            g_array_append_val(methods->waiting, next);
    }
}

void wl_methods_want_source(wl_methods *methods, wl_catalog *catalog, wl_excerpts *excerpts)
{
    for (guint i = 0; i < methods->waiting->len; i++) {
        const method_line *next = &g_array_index(methods->waiting, method_line, i);
        const declaration *method =
            &g_array_index(methods->declarations, declaration, next->method - 1);
        if (!*method->file)
            continue;
        uint32_t file = wl_catalog_file(catalog, method->file);
        if (strcmp(next->image->path, WL_JAVA_MODULE) == 0)
            wl_excerpts_want_java(excerpts, next->image, method->class_name, file, method->line,
                                  next->line);
        else
            wl_excerpts_want_line(excerpts, next->image, file, method->line, next->line);
    }
    g_array_set_size(methods->waiting, 0);
}
