/* fields.c: where the objects of a Java class keep a field; see fieldInfo.hpp. */
#include "hotspot/fields.h"

enum {
    MOST_TABLE_BYTES = 1 << 16
};

static bool is_named(const wl_jvm *jvm, uint64_t klass, uint32_t index, const char *name)
{
    g_autofree char *text =
        wl_jvm_pool_symbol(jvm, wl_jvm_word(jvm, klass + jvm->layout.klass.pool), index);
    return g_strcmp0(text, name) == 0;
}

/* Up to JDK 20, six 16-bit words a field. */
static uint32_t find_in_array(const wl_jvm *jvm, uint64_t klass, const char *name)
{
    enum {
        NAME = 1,
        OFFSET_LOW = 4,
        OFFSET_HIGH,
        WORDS,
        TAG_BITS = 2,
    };
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t count = wl_memory_uint(jvm->memory, klass + layout->klass.field_count, 2);
    uint64_t items = wl_jvm_word(jvm, klass + layout->klass.fields) + layout->klass.array_items;
    g_autofree uint16_t *words = wl_memory_copy(jvm->memory, items, count * WORDS * sizeof *words);
    for (const uint16_t *field = words; words && field < words + count * WORDS; field += WORDS)
        if (is_named(jvm, klass, field[NAME], name))
            return (field[OFFSET_LOW] | (uint32_t)field[OFFSET_HIGH] << 16) >> TAG_BITS;
    return 0;
}

/* Later, packed integers: two counts, and for each field its name, signature, offset, access, flags
 * and one more for each of three flags. */
static uint32_t find_in_stream(const wl_jvm *jvm, uint64_t klass, const char *name)
{
    enum {
        FLAGS_WITH_A_VALUE = 0x15 /* initialised, generic, contended */
    };
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t array = wl_jvm_word(jvm, klass + layout->klass.field_stream);
    uint32_t size = wl_jvm_u32(jvm, array) % MOST_TABLE_BYTES;
    g_autofree uint8_t *bytes =
        wl_memory_copy(jvm->memory, array + layout->klass.array_items, size);
    wl_cursor stream = wl_cursor_over(bytes, bytes ? size : 0);
    uint32_t count = wl_jvm_packed_uint(jvm, &stream);
    wl_jvm_packed_uint(jvm, &stream);
    for (uint32_t i = 0; i < count && !stream.failed; i++) {
        uint32_t field[5];
        for (size_t k = 0; k < G_N_ELEMENTS(field); k++)
            field[k] = wl_jvm_packed_uint(jvm, &stream);
        if (is_named(jvm, klass, field[0], name))
            return field[2];
        for (int more = __builtin_popcount(field[4] & FLAGS_WITH_A_VALUE); more > 0; more--)
            wl_jvm_packed_uint(jvm, &stream);
    }
    return 0;
}

uint32_t wl_java_field_offset(const wl_jvm *jvm, uint64_t klass, const char *name)
{
    return jvm->layout.klass.field_stream == WL_ABSENT ? find_in_array(jvm, klass, name)
                                                       : find_in_stream(jvm, klass, name);
}
