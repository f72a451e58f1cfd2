/* jit.c: writes what runtimes tell about their generated code into the capture. */
#include "collect/jit/jit.h"

#include <inttypes.h>

enum {
    FIRST_BAR_SAMPLES = 3,
    BYTES_THAT_DOUBLE_THE_BAR = 64 << 10,
    MOST_DOUBLINGS = 32,
};

struct wl_jit {
    wl_recording *recording;
    GHashTable *methods; /* all of a method's fields as one text, to its number */
    uint64_t stored_bytes;
};

wl_jit *wl_jit_new(wl_recording *recording)
{
    wl_jit *jit = g_new0(wl_jit, 1);
    jit->recording = recording;
    jit->methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return jit;
}

void wl_jit_free(wl_jit *jit)
{
    g_hash_table_unref(jit->methods);
    g_free(jit);
}

wl_recording *wl_jit_recording(const wl_jit *jit)
{
    return jit->recording;
}

/* The namer needs these to find the source. */
static void put_for_namer_too(const wl_jit *jit, const wl_record *record)
{
    jit->recording->sink.put(jit->recording->sink.context, record);
    wl_namer_add(jit->recording->namer, record);
}

uint32_t wl_jit_method(wl_jit *jit, const wl_method_record *method)
{
    g_autofree char *key =
        g_strdup_printf("%" PRIu64 "\n%s\n%s", method->line, method->name, method->file);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(jit->methods, key));
    if (number)
        return number;
    number = g_hash_table_size(jit->methods) + 1;
    g_hash_table_insert(jit->methods, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    put_for_namer_too(jit, &(wl_record){WL_RECORD_METHOD, .method = *method});
    return number;
}

uint32_t wl_jit_frame(const wl_jit *jit, const wl_module *module, uint64_t position)
{
    return wl_modules_known_frame(jit->recording->modules, module, position);
}

uint32_t wl_jit_add_frame(wl_jit *jit, wl_module *module, uint64_t position, wl_jit_kind kind,
                          wl_list chain)
{
    uint32_t frame = wl_modules_site(jit->recording->modules, module, position)->frame;
    if (chain.count)
        put_for_namer_too(jit,
                          &(wl_record){WL_RECORD_JIT_NAMES, .jit_names = {frame, kind, chain}});
    return frame;
}

bool wl_jit_wants_code(const wl_jit *jit, uint64_t samples)
{
    uint64_t doublings = MIN(jit->stored_bytes / BYTES_THAT_DOUBLE_THE_BAR, MOST_DOUBLINGS);
    return samples >= (uint64_t)FIRST_BAR_SAMPLES << doublings;
}

void wl_jit_put_code(wl_jit *jit, wl_module *module, uint64_t position, uint64_t address,
                     wl_bytes bytes, wl_list lines)
{
    uint32_t number = wl_modules_number(jit->recording->modules, module);
    WL_PUT(jit->recording->sink, CODE,
           .code = {number, position, address, wl_host_arch.elf_machine, bytes, lines});
    /* One huge method must not shut all others out. */
    jit->stored_bytes += MIN(bytes.size, BYTES_THAT_DOUBLE_THE_BAR);
}

void wl_jit_put_symbol(wl_jit *jit, wl_module *module, uint64_t address, const char *name)
{
    uint32_t number = wl_modules_number(jit->recording->modules, module);
    WL_PUT(jit->recording->sink, SYMBOL, .symbol = {number, address, name});
}

void wl_jit_put_search_path(wl_jit *jit, wl_module *module, const char *path)
{
    uint32_t number = wl_modules_number(jit->recording->modules, module);
    put_for_namer_too(jit, &(wl_record){WL_RECORD_SEARCH_PATH, .search_path = {number, path}});
}
