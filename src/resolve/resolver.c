/* resolver.c: keeps track of what a capture lacks, and adds it. */
#include "resolve/resolver.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/index.h"
#include "capture/note.h"
#include "resolve/code.h"
#include "resolve/excerpts.h"
#include "resolve/methods.h"
#include "symbols/kallsyms.h"

enum {
    MOST_FUNCTION_BYTES = 4 << 20
};

typedef struct {
    uint64_t offset;
    uint32_t module;
    bool is_named;
    bool has_names; /* though perhaps not the best */
} frame;

struct wl_resolver {
    const wl_resolve_options *options;
    wl_sink out;
    GPtrArray *images;
    GArray *frames;
    guint frames_tried;
    wl_catalog *catalog;
    wl_excerpts *excerpts;
    wl_methods *methods;
    wl_index *stored_code; /* (offset, module) */
    wl_kallsyms *kernel_symbols;
    bool has_sought_kernel_symbols;
    bool lacks_dwarf;  /* wattline-collect made the capture */
    GArray *locations; /* scratch: wl_source_location */
    GArray *chain;     /* scratch: uint32_t */
};

wl_resolver *wl_resolver_new(const wl_resolve_options *options, wl_sink out)
{
    wl_resolver *resolver = g_new0(wl_resolver, 1);
    resolver->options = options;
    resolver->out = out;
    resolver->images = g_ptr_array_new_with_free_func((GDestroyNotify)wl_image_free);
    resolver->frames = g_array_new(FALSE, FALSE, sizeof(frame));
    resolver->catalog = wl_catalog_new(out);
    resolver->excerpts = wl_excerpts_new(options, resolver->catalog, out);
    resolver->methods = wl_methods_new();
    resolver->stored_code = wl_index_new();
    resolver->locations = g_array_new(FALSE, FALSE, sizeof(wl_source_location));
    resolver->chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return resolver;
}

void wl_resolver_free(wl_resolver *resolver)
{
    g_array_unref(resolver->chain);
    g_array_unref(resolver->locations);
    g_clear_pointer(&resolver->kernel_symbols, wl_kallsyms_free);
    wl_index_free(resolver->stored_code);
    wl_methods_free(resolver->methods);
    wl_excerpts_free(resolver->excerpts);
    wl_catalog_free(resolver->catalog);
    g_array_unref(resolver->frames);
    g_ptr_array_unref(resolver->images);
    g_free(resolver);
}

static frame *frame_at(const wl_resolver *resolver, uint64_t number)
{
    return &g_array_index(resolver->frames, frame, number - 1);
}

static wl_image *image_of(const wl_resolver *resolver, const frame *place)
{
    return resolver->images->pdata[place->module - 1];
}

static bool learn_names(wl_resolver *resolver, const wl_names_record *names)
{
    if (names->frame - 1 >= resolver->frames->len)
        return false;
    frame *place = frame_at(resolver, names->frame);
    wl_image *image = image_of(resolver, place);
    image->has_symbol_names = resolver->lacks_dwarf;
    const wl_debug_search *debug = &resolver->options->debug;
    bool has_line = names->chain.count >= WL_NAMES_STRIDE && names->chain.items[2];
    bool may_find_more = image->kind == WL_MODULE_FILE &&
                         (resolver->lacks_dwarf || debug->symbol_dirs || debug->debuginfod);
    place->has_names = true;
    place->is_named = has_line || !may_find_more;
    wl_excerpts_want(resolver->excerpts, image, names->chain);
    return true;
}

static bool learn_jit_names(wl_resolver *resolver, const wl_jit_names_record *names)
{
    if (names->frame - 1 >= resolver->frames->len)
        return false;
    frame *place = frame_at(resolver, names->frame);
    place->is_named = place->has_names = true;
    wl_methods_learn_chain(resolver->methods, image_of(resolver, place), names->chain);
    return true;
}

static void learn_search_path(wl_resolver *resolver, const wl_search_path_record *entry)
{
    wl_image *image = entry->module - 1 < resolver->images->len
                          ? resolver->images->pdata[entry->module - 1]
                          : NULL;
    if (image)
        g_ptr_array_add(image->search_paths, g_strdup(entry->path));
}

static bool learn(void *context, const wl_record *record)
{
    wl_resolver *resolver = context;
    switch (record->type) {
    case WL_RECORD_PROPERTY:
        if (strcmp(record->property.key, WL_PROPERTY_NAMES) == 0)
            resolver->lacks_dwarf = strcmp(record->property.value, "symbols") == 0;
        return true;
    case WL_RECORD_MODULE:
        g_ptr_array_add(resolver->images, wl_image_new(resolver->images->len + 1, &record->module));
        return true;
    case WL_RECORD_FRAME: {
        frame place = {record->frame.offset, (uint32_t)record->frame.module, false, false};
        if (record->frame.module - 1 >= resolver->images->len)
            return false;
        g_array_append_val(resolver->frames, place);
        return true;
    }
    case WL_RECORD_FILE:
    case WL_RECORD_FUNCTION:
        wl_catalog_learn(resolver->catalog, record);
        return true;
    case WL_RECORD_NAMES:
        return learn_names(resolver, &record->names);
    case WL_RECORD_METHOD:
        wl_methods_learn(resolver->methods, &record->method);
        return true;
    case WL_RECORD_JIT_NAMES:
        return learn_jit_names(resolver, &record->jit_names);
    case WL_RECORD_SEARCH_PATH:
        learn_search_path(resolver, &record->search_path);
        return true;
    case WL_RECORD_SOURCE:
        wl_excerpts_learn(resolver->excerpts, &record->source);
        return true;
    case WL_RECORD_CODE:
        if (!resolver->lacks_dwarf) /* else it is worth adding again, with lines */
            wl_index_add(resolver->stored_code, record->code.offset, (uint32_t)record->code.module);
        return true;
    default:
        return true;
    }
}

wl_sink wl_resolver_sink(wl_resolver *resolver)
{
    return (wl_sink){learn, resolver};
}

void wl_resolver_offer_file(wl_resolver *resolver, uint32_t module, int fd)
{
    wl_image *image = resolver->images->pdata[module - 1];
    image->offered_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static void add_level(wl_resolver *resolver, const wl_source_location *location,
                      bool is_placeholder)
{
    wl_catalog *catalog = resolver->catalog;
    wl_function_record function = {location->function, is_placeholder,
                                   wl_catalog_file(catalog, location->declared_file),
                                   location->declared_line};
    uint32_t level[WL_NAMES_STRIDE] = {wl_catalog_function(catalog, &function), 0, location->line};
    level[1] = wl_catalog_file(catalog, location->file);
    g_array_append_vals(resolver->chain, level, WL_NAMES_STRIDE);
}

static const wl_kallsyms *kernel_symbols(wl_resolver *resolver, const wl_image *kernel)
{
    if (resolver->has_sought_kernel_symbols)
        return resolver->kernel_symbols;
    resolver->has_sought_kernel_symbols = true;
    g_autoptr(GError) error = NULL;
    if (g_strcmp0(kernel->build_id, resolver->options->boot_id) == 0)
        resolver->kernel_symbols = wl_kallsyms_read("/proc/kallsyms", &error);
    if (!resolver->kernel_symbols)
        wl_put_note(resolver->out, WL_NOTE_WARNING, "kernel-symbols",
                    "Some kernel functions have no names: %s.",
                    error ? error->message : "they were recorded under another boot");
    return resolver->kernel_symbols;
}

static bool name_kernel_frame(wl_resolver *resolver, const wl_image *kernel, uint64_t address)
{
    const wl_kallsyms *symbols = kernel_symbols(resolver, kernel);
    wl_source_location location = {.function = symbols ? wl_kallsyms_find(symbols, address) : NULL};
    if (location.function)
        add_level(resolver, &location, false);
    return true; /* no later reader could do better */
}

static bool name_file_frame(wl_resolver *resolver, wl_image *image, const frame *place)
{
    wl_binary *binary = wl_image_binary(image, resolver->options, resolver->out);
    if (!binary)
        return false;
    wl_code_range range = wl_binary_locate(binary, place->offset, resolver->locations);
    /* This machine's copy may be stripped where the recording machine's was not. */
    if (place->has_names && !g_array_index(resolver->locations, wl_source_location, 0).function)
        return false;
    for (guint i = 0; i < resolver->locations->len; i++) {
        wl_source_location location = g_array_index(resolver->locations, wl_source_location, i);
        g_autofree char *made_up = NULL;
        if (!location.function) {
            g_autofree char *name = g_path_get_basename(image->path);
            location.function = made_up =
                range.size ? g_strdup_printf("%s+0x%" PRIx64, name, range.address)
                           : g_strdup(WL_UNKNOWN_FUNCTION);
        }
        add_level(resolver, &location, made_up != NULL);
    }
    return true;
}

static void name_frame(wl_resolver *resolver, uint32_t number)
{
    const frame *place = frame_at(resolver, number);
    wl_image *image = image_of(resolver, place);
    g_array_set_size(resolver->chain, 0);
    bool is_found = image->kind == WL_MODULE_KERNEL
                        ? name_kernel_frame(resolver, image, place->offset)
                        : name_file_frame(resolver, image, place);
    if (!is_found)
        return;
    wl_list chain = {(const uint32_t *)resolver->chain->data, resolver->chain->len};
    WL_PUT(resolver->out, NAMES, .names = {number, chain});
    wl_excerpts_want(resolver->excerpts, image, chain);
}

static void for_each_image(wl_resolver *resolver, void (*step)(wl_image *image, wl_sink notes))
{
    for (guint i = 0; i < resolver->images->len; i++)
        step(resolver->images->pdata[i], resolver->out);
}

void wl_resolver_add_names(wl_resolver *resolver)
{
    for_each_image(resolver, wl_image_check);
    while (resolver->frames_tried < resolver->frames->len)
        if (!frame_at(resolver, ++resolver->frames_tried)->is_named)
            name_frame(resolver, resolver->frames_tried);
    for_each_image(resolver, wl_image_tell_problems);
}

void wl_resolver_add_source(wl_resolver *resolver)
{
    wl_methods_want_source(resolver->methods, resolver->catalog, resolver->excerpts);
    wl_excerpts_write(resolver->excerpts);
}

typedef struct {
    const wl_image *image;
    wl_code_range range;
    uint64_t weight;
} weighed_code;

static int heaviest_first(const void *left, const void *right)
{
    const weighed_code *a = left;
    const weighed_code *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static GArray *weigh_functions(wl_resolver *resolver, const GArray *weights)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(weighed_code));
    g_autoptr(wl_index) index = wl_index_new();
    for (guint number = 1; number < weights->len && number <= resolver->frames->len; number++) {
        uint64_t weight = g_array_index(weights, uint64_t, number);
        const frame *place = frame_at(resolver, number);
        wl_image *image = image_of(resolver, place);
        if (!weight || !wl_image_binary(image, resolver->options, resolver->out))
            continue;
        weighed_code code = {
            image, wl_binary_locate(image->binary, place->offset, resolver->locations), 0};
        uint32_t at = wl_index_add(index, code.range.offset, image->number);
        if (at == functions->len)
            g_array_append_val(functions, code);
        g_array_index(functions, weighed_code, at).weight += weight;
    }
    g_array_sort(functions, heaviest_first);
    return functions;
}

void wl_resolver_add_code(wl_resolver *resolver, const GArray *weights, uint64_t budget_bytes)
{
    for_each_image(resolver, wl_image_check);
    g_autoptr(GArray) functions = weigh_functions(resolver, weights);
    for (guint i = 0; i < functions->len; i++) {
        const weighed_code *code = &g_array_index(functions, weighed_code, i);
        if (code->range.size == 0 || code->range.size > MIN(budget_bytes, MOST_FUNCTION_BYTES) ||
            !wl_index_is_new(resolver->stored_code, code->range.offset, code->image->number))
            continue;
        budget_bytes -= code->range.size;
        wl_write_code(code->image, code->range, resolver->catalog, resolver->out);
    }
}
