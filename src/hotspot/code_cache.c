/* code_cache.c: finds the piece of generated code at an address, and remembers it. */
#include "hotspot/code_cache.h"

#include "base/index.h"
#include "hotspot/stubs.h"
#include "platform/clock.h"

#define CALL_TRUST_NS WL_NS_PER_S

enum {
    MOST_HEAPS = 8,
    FREE_SEGMENT = 0xff,
    MOST_HOPS = 10000,
};

typedef struct {
    uint64_t address, low, segment_map;
    uint32_t log2_segment;
} code_heap;

struct wl_code_cache {
    wl_jvm *jvm;
    wl_java_stubs *stubs;
    code_heap heaps[MOST_HEAPS];
    size_t heap_count;
    GPtrArray *all; /* code that is gone stays as an empty shell, since calls point to it */
    GTree *live;    /* by start */
    wl_index *calls;
    GPtrArray *callers; /* in the order of `calls` */
};

static int compare_addresses(const void *left, const void *right)
{
    return (left > right) - (left < right);
}

wl_code_cache *wl_code_cache_new(wl_jvm *jvm)
{
    wl_code_cache *cache = g_new0(wl_code_cache, 1);
    cache->jvm = jvm;
    cache->stubs = wl_java_stubs_new(jvm);
    cache->all = g_ptr_array_new_with_free_func((GDestroyNotify)wl_java_code_free);
    cache->live = g_tree_new(compare_addresses);
    cache->calls = wl_index_new();
    cache->callers = g_ptr_array_new();
    return cache;
}

void wl_code_cache_free(wl_code_cache *cache)
{
    g_ptr_array_unref(cache->callers);
    wl_index_free(cache->calls);
    g_tree_unref(cache->live);
    g_ptr_array_unref(cache->all);
    wl_java_stubs_free(cache->stubs);
    g_free(cache);
}

/* All heaps exist, and stay where they are, before any generated code runs. */
static void read_heaps(wl_code_cache *cache)
{
    const wl_jvm *jvm = cache->jvm;
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t array = wl_jvm_word(jvm, layout->code_cache.heaps);
    uint64_t items = wl_jvm_word(jvm, array + layout->growable_array.items);
    uint32_t count = wl_jvm_u32(jvm, array + layout->growable_array.length);
    cache->heap_count = MIN(count, MOST_HEAPS);
    for (size_t i = 0; i < cache->heap_count; i++) {
        uint64_t heap = wl_jvm_word(jvm, items + i * sizeof heap);
        cache->heaps[i] =
            (code_heap){heap, wl_jvm_word(jvm, heap + layout->heap.memory + layout->heap.space_low),
                        wl_jvm_word(jvm, heap + layout->heap.segment_map + layout->heap.space_low),
                        wl_jvm_u32(jvm, heap + layout->heap.log2_segment) % 32};
    }
}

/* Each byte of a heap's segment map says how many segments to go back towards the block's start. */
static uint64_t blob_at(wl_code_cache *cache, uint64_t address)
{
    const wl_jvm *jvm = cache->jvm;
    if (!cache->heap_count)
        read_heaps(cache);
    const code_heap *heap = NULL;
    for (const code_heap *next = cache->heaps; next < cache->heaps + cache->heap_count; next++)
        if (next->low <= address && (!heap || next->low > heap->low))
            heap = next;
    if (!heap)
        return 0;
    uint64_t segment = (address - heap->low) >> heap->log2_segment;
    uint8_t back = FREE_SEGMENT;
    for (int hops = 0; hops < MOST_HOPS; hops++, segment -= back) {
        if (!wl_memory_read(jvm->memory, heap->segment_map + segment, &back, 1) ||
            back == FREE_SEGMENT || back > segment)
            return 0;
        if (back == 0)
            return heap->low + (segment << heap->log2_segment) + jvm->layout.heap.block_size;
    }
    return 0;
}

static void forget(wl_code_cache *cache, wl_java_code *code)
{
    g_tree_remove(cache->live, GSIZE_TO_POINTER(code->start));
    code->is_gone = true;
    wl_java_code_clear(code);
}

/* The last remembered code that starts at or before an address. */
static wl_java_code *live_before(const wl_code_cache *cache, uint64_t address)
{
    GTreeNode *after = g_tree_upper_bound(cache->live, GSIZE_TO_POINTER(address));
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(cache->live);
    return node ? g_tree_node_value(node) : NULL;
}

static wl_java_code *read_code(wl_code_cache *cache, uint64_t address)
{
    wl_jvm *jvm = cache->jvm;
    uint64_t blob = blob_at(cache, address);
    g_autoptr(wl_java_code) code = blob ? wl_java_code_read(jvm, blob) : NULL;
    if (!code || address < code->start || address >= code->end)
        return NULL;
    if (code->kind != WL_JAVA_COMPILED) {
        wl_java_stubs_narrow(cache->stubs, code, address);
        if (!wl_java_code_read_bytes(jvm, code))
            return NULL;
    }
    for (wl_java_code *old; (old = live_before(cache, code->end - 1)) && old->end > code->start;)
        forget(cache, old);
    code->position = wl_jvm_take_positions(jvm, code->end - code->start);
    code->checked_ns = jvm->round_ns;
    g_tree_insert(cache->live, GSIZE_TO_POINTER(code->start), code);
    g_ptr_array_add(cache->all, code);
    return g_steal_pointer(&code);
}

wl_java_code *wl_code_cache_find(wl_code_cache *cache, uint64_t address)
{
    const wl_jvm *jvm = cache->jvm;
    if (!wl_jvm_holds_code(jvm, address))
        return NULL;
    wl_java_code *code = live_before(cache, address);
    if (!code || address >= code->end)
        return read_code(cache, address);
    if (code->checked_ns != jvm->round_ns && code->kind != WL_JAVA_INTERPRETER &&
        wl_java_code_is_replaced(jvm, code)) {
        forget(cache, code);
        return read_code(cache, address);
    }
    code->checked_ns = jvm->round_ns;
    return code;
}

wl_java_code *wl_code_cache_find_call(wl_code_cache *cache, uint64_t address)
{
    const wl_jvm *jvm = cache->jvm;
    uint32_t known = wl_index_find(cache->calls, address, 0);
    wl_java_code *code = known == WL_INDEX_NONE ? NULL : cache->callers->pdata[known];
    if (code && !code->is_gone && code->checked_ns >= jvm->unloaded_ns &&
        jvm->round_ns - code->checked_ns < CALL_TRUST_NS)
        return code;
    code = wl_code_cache_find(cache, address);
    if (code && known != WL_INDEX_NONE) {
        cache->callers->pdata[known] = code;
    } else if (code) {
        wl_index_add(cache->calls, address, 0);
        g_ptr_array_add(cache->callers, code);
    }
    return code;
}
