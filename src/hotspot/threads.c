/* threads.c: the names of a JVM's threads.
 *
 *   JavaThread ─> java.lang.Thread ─> String ─> byte[] */
#include "hotspot/threads.h"

#include "hotspot/fields.h"

enum {
    MOST_THREADS = 1 << 17,
    MOST_NAME_BYTES = 1024,
    MARK_BYTES = 8,
    FIRST_VERSION_WITHOUT_PADDED_ARRAYS = 23,
    FIRST_VERSION_WITH_ONE_ZGC = 24,
};

struct wl_jvm_threads {
    const wl_jvm *jvm;
    wl_jvm_flags flags;
    GHashTable *by_id; /* the address of each JavaThread */
    uint32_t name_offset, bytes_offset, coder_offset;
};

wl_jvm_threads *wl_jvm_threads_new(const wl_jvm *jvm, wl_jvm_flags flags)
{
    wl_jvm_threads *threads = g_new0(wl_jvm_threads, 1);
    threads->jvm = jvm;
    threads->flags = flags;
    threads->by_id = g_hash_table_new(NULL, NULL);
    return threads;
}

void wl_jvm_threads_free(wl_jvm_threads *threads)
{
    g_hash_table_unref(threads->by_id);
    g_free(threads);
}

static uint32_t id_of(const wl_jvm *jvm, uint64_t thread)
{
    return wl_jvm_u32(jvm, wl_jvm_word(jvm, thread + jvm->layout.thread.os_thread) +
                               jvm->layout.thread.id);
}

static void add_thread(wl_jvm_threads *threads, uint64_t thread)
{
    g_hash_table_insert(threads->by_id, GUINT_TO_POINTER(id_of(threads->jvm, thread)),
                        GSIZE_TO_POINTER(thread));
}

void wl_jvm_threads_update(wl_jvm_threads *threads)
{
    const wl_jvm *jvm = threads->jvm;
    const wl_jvm_layout *layout = &jvm->layout;
    g_hash_table_remove_all(threads->by_id);
    if (layout->thread.list == WL_ABSENT) {
        uint64_t thread = wl_jvm_word(jvm, layout->thread.first);
        for (int i = 0; thread && i < MOST_THREADS; i++) {
            add_thread(threads, thread);
            thread = wl_jvm_word(jvm, thread + layout->thread.next);
        }
        return;
    }
    uint64_t list = wl_jvm_word(jvm, layout->thread.list);
    uint32_t count = wl_jvm_u32(jvm, list + layout->thread.list_length) % MOST_THREADS;
    g_autofree uint64_t *items = wl_memory_copy(
        jvm->memory, wl_jvm_word(jvm, list + layout->thread.list_items), count * sizeof *items);
    for (uint32_t i = 0; items && i < count; i++)
        add_thread(threads, items[i]);
}

/* The two classes are loaded a little after the JVM starts. */
static bool find_offsets(wl_jvm_threads *threads)
{
    const wl_jvm *jvm = threads->jvm;
    if (threads->name_offset && threads->bytes_offset && threads->coder_offset)
        return true;
    uint64_t string = wl_jvm_word(jvm, jvm->layout.klass.string);
    threads->name_offset =
        wl_java_field_offset(jvm, wl_jvm_word(jvm, jvm->layout.klass.thread), "name");
    threads->bytes_offset = wl_java_field_offset(jvm, string, "value");
    threads->coder_offset = wl_java_field_offset(jvm, string, "coder");
    return threads->name_offset && threads->bytes_offset && threads->coder_offset;
}

/* Generational ZGC keeps its state in the low 16 bits of a reference. On x86-64 the address starts
 * just above the one set remap bit. */
static uint64_t without_colour(uint64_t reference)
{
    enum {
        FIRST_REMAP_BIT = 12,
        COLOUR_BITS = 16,
    };
    unsigned remap = (uint16_t)reference >> FIRST_REMAP_BIT;
    return reference >> (__builtin_popcount(remap) == 1
                             ? FIRST_REMAP_BIT + __builtin_ffs((int)remap)
                             : COLOUR_BITS);
}

static uint64_t wide_reference_at(const wl_jvm_threads *threads, uint64_t address)
{
    const wl_jvm *jvm = threads->jvm;
    bool is_coloured = wl_jvm_flag_is_on(jvm, threads->flags.zgc) &&
                       (jvm->version >= FIRST_VERSION_WITH_ONE_ZGC ||
                        wl_jvm_flag_is_on(jvm, threads->flags.generational_zgc));
    uint64_t reference = wl_jvm_word(jvm, address);
    return is_coloured ? without_colour(reference) : reference;
}

static uint64_t reference_at(const wl_jvm_threads *threads, uint64_t address)
{
    const wl_jvm *jvm = threads->jvm;
    if (!wl_jvm_flag_is_on(jvm, threads->flags.compressed_pointers))
        return wide_reference_at(threads, address);
    uint64_t narrow = wl_jvm_u32(jvm, address);
    return narrow ? wl_jvm_word(jvm, jvm->layout.narrow_pointers.base) +
                        (narrow << wl_jvm_u32(jvm, jvm->layout.narrow_pointers.shift) % 32)
                  : 0;
}

static char *string_at(const wl_jvm_threads *threads, uint64_t string)
{
    const wl_jvm *jvm = threads->jvm;
    uint64_t array = reference_at(threads, string + threads->bytes_offset);
    uint64_t class_bytes = wl_jvm_flag_is_on(jvm, threads->flags.compressed_classes) ? 4 : 8;
    uint64_t length_at =
        MARK_BYTES + (wl_jvm_flag_is_on(jvm, threads->flags.compact_headers) ? 0 : class_bytes);
    uint64_t items_at = length_at + sizeof(uint32_t);
    if (jvm->version < FIRST_VERSION_WITHOUT_PADDED_ARRAYS)
        items_at += items_at % sizeof(uint64_t);
    uint32_t size = wl_jvm_u32(jvm, array + length_at);
    g_autofree uint8_t *bytes = size && size <= MOST_NAME_BYTES
                                    ? wl_memory_copy(jvm->memory, array + items_at, size)
                                    : NULL;
    if (!bytes)
        return NULL;
    if (wl_memory_uint(jvm->memory, string + threads->coder_offset, 1))
        return g_utf16_to_utf8((const gunichar2 *)bytes, size / 2, NULL, NULL, NULL);
    g_autofree gunichar2 *wide = g_new(gunichar2, size);
    for (uint32_t i = 0; i < size; i++)
        wide[i] = bytes[i]; /* Latin-1; the static collector has no iconv */
    return g_utf16_to_utf8(wide, size, NULL, NULL, NULL);
}

static char *read_name(const wl_jvm_threads *threads, uint64_t thread)
{
    const wl_jvm *jvm = threads->jvm;
    uint64_t object = wl_jvm_word(jvm, thread + jvm->layout.thread.object);
    if (jvm->layout.thread.handle != WL_ABSENT)
        object = wide_reference_at(threads, object);
    return string_at(threads, reference_at(threads, object + threads->name_offset));
}

char *wl_jvm_thread_name(wl_jvm_threads *threads, uint32_t id)
{
    uint64_t thread = GPOINTER_TO_SIZE(g_hash_table_lookup(threads->by_id, GUINT_TO_POINTER(id)));
    if (!thread || !find_offsets(threads))
        return NULL;
    /* A collection may move the objects while we read, and the thread may end. */
    g_autofree char *name = read_name(threads, thread), *again = read_name(threads, thread);
    return name && *name && g_strcmp0(name, again) == 0 && id_of(threads->jvm, thread) == id
               ? g_steal_pointer(&name)
               : NULL;
}
