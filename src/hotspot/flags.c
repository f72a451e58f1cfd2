/* flags.c: a JVM's -XX: switches. */
#include "hotspot/flags.h"

enum {
    MOST_TABLE_BYTES = 1 << 20,
    ORIGIN_MASK = 0xf, /* of a flag's state; 0 means that it has its default */
};

static const struct {
    const char *name;
    size_t member;
} wanted[] = {
    {"DebugNonSafepoints", offsetof(wl_jvm_flags, debug_non_safepoints)},
    {"UsePerfData", offsetof(wl_jvm_flags, counters)},
    {"UseZGC", offsetof(wl_jvm_flags, zgc)},
    {"ZGenerational", offsetof(wl_jvm_flags, generational_zgc)},
    {"UseCompressedOops", offsetof(wl_jvm_flags, compressed_pointers)},
    {"UseCompressedClassPointers", offsetof(wl_jvm_flags, compressed_classes)},
    {"UseCompactObjectHeaders", offsetof(wl_jvm_flags, compact_headers)},
};

wl_jvm_flags wl_jvm_find_flags(const wl_jvm *jvm)
{
    wl_jvm_flags flags = {0};
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t size = wl_jvm_word(jvm, layout->flag.count) * layout->flag.size;
    g_autofree uint8_t *bytes =
        size <= MOST_TABLE_BYTES
            ? wl_memory_copy(jvm->memory, wl_jvm_word(jvm, layout->flag.all), size)
            : NULL;
    for (uint64_t at = 0; bytes && at < size; at += layout->flag.size) {
        wl_bytes flag = {bytes + at, size - at};
        g_autofree char *name = wl_memory_string(jvm->memory, wl_field(flag, layout->flag.name, 8));
        for (size_t i = 0; name && i < G_N_ELEMENTS(wanted); i++)
            if (strcmp(name, wanted[i].name) == 0)
                G_STRUCT_MEMBER(uint64_t, &flags, wanted[i].member) =
                    wl_field(flag, layout->flag.value, 8);
        if (g_strcmp0(name, "DebugNonSafepoints") == 0)
            flags.has_asked_for_lines = wl_field(flag, layout->flag.state, 4) & ORIGIN_MASK;
    }
    return flags;
}

bool wl_jvm_flag_is_on(const wl_jvm *jvm, uint64_t flag)
{
    return flag && wl_memory_uint(jvm->memory, flag, 1);
}

bool wl_jvm_set_flag(const wl_jvm *jvm, uint64_t flag, bool is_on)
{
    uint8_t byte = 2;
    return flag && wl_memory_read(jvm->memory, flag, &byte, 1) && byte <= 1 &&
           wl_memory_write(jvm->memory, flag, &(uint8_t){is_on}, 1);
}
