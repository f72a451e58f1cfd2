/* counters.c: the counters that a JVM keeps for jstat, in the format of its hsperfdata file. */
#include "hotspot/counters.h"

enum {
    PROLOGUE_BYTES = 32,
    MOST_BYTES = 2 << 20,
    MOST_TEXT_BYTES = 1025,
    /* In an entry. */
    NAME_OFFSET = 4,
    VALUE_OFFSET = 16,
    HEADER_BYTES = 20,
};

struct wl_jvm_counters {
    const wl_jvm *jvm;
    GHashTable *addresses;
    uint64_t read_bytes;
};

wl_jvm_counters *wl_jvm_counters_new(const wl_jvm *jvm)
{
    wl_jvm_counters *counters = g_new(wl_jvm_counters, 1);
    *counters = (wl_jvm_counters){jvm, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                  PROLOGUE_BYTES};
    return counters;
}

void wl_jvm_counters_free(wl_jvm_counters *counters)
{
    g_hash_table_unref(counters->addresses);
    g_free(counters);
}

void wl_jvm_counters_update(wl_jvm_counters *counters)
{
    const wl_jvm *jvm = counters->jvm;
    uint64_t start = wl_jvm_word(jvm, jvm->layout.counters.start) + counters->read_bytes;
    uint64_t size = wl_jvm_word(jvm, jvm->layout.counters.top) - start;
    g_autofree uint8_t *bytes =
        size && size <= MOST_BYTES ? wl_memory_copy(jvm->memory, start, size) : NULL;
    for (uint64_t at = 0; bytes && at < size;) {
        wl_bytes entry = {bytes + at, size - at};
        uint64_t length = wl_field(entry, 0, 4);
        uint64_t name = wl_field(entry, NAME_OFFSET, 4);
        uint64_t value = wl_field(entry, VALUE_OFFSET, 4);
        if (length < HEADER_BYTES || length > entry.size || name >= value || value >= length)
            return; /* it is still being written */
        g_hash_table_insert(counters->addresses,
                            g_strndup((const char *)entry.data + name, value - name),
                            GSIZE_TO_POINTER(start + at + value));
        at += length;
        counters->read_bytes += length;
    }
}

uint64_t wl_jvm_counter(const wl_jvm_counters *counters, const char *name)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(counters->addresses, name));
}

char *wl_jvm_counter_text(const wl_jvm_counters *counters, const char *name)
{
    uint64_t address = wl_jvm_counter(counters, name);
    return address ? wl_memory_copy(counters->jvm->memory, address, MOST_TEXT_BYTES) : NULL;
}
