/* jvm.c: a HotSpot JVM in another process. */
#include "hotspot/jvm.h"

#include "base/error.h"
#include "base/fd.h"

enum {
    OLDEST_VERSION = 11,
    NEWEST_VERSION = 25, /* the tables do not tell when a frame or a coding changes */
    FIRST_VERSION_WITHOUT_ZERO_BYTES = 20,
    USUAL_SYMBOL_BYTES = 128,
};

wl_jvm *wl_jvm_new(int memory, wl_jvm_library library)
{
    wl_jvm *jvm = g_new0(wl_jvm, 1);
    jvm->memory = memory;
    jvm->library = library;
    jvm->exports = wl_jvm_exports(library);
    jvm->layout.code_cache.low = WL_ABSENT;
    return jvm;
}

void wl_jvm_free(wl_jvm *jvm)
{
    g_hash_table_unref(jvm->exports);
    wl_fd_clear(&jvm->memory);
    g_free(jvm);
}

static const char *read_layout(wl_jvm *jvm)
{
    g_autoptr(GHashTable) entries = wl_jvm_read_tables(jvm->memory, jvm->exports);
    return wl_jvm_layout_fill(&jvm->layout, entries);
}

static wl_jvm_status check_version(wl_jvm *jvm, const char *missing, GError **error)
{
    jvm->version = wl_jvm_u32(jvm, jvm->layout.major_version);
    if (!missing && jvm->version >= OLDEST_VERSION && jvm->version <= NEWEST_VERSION)
        return WL_JVM_READY;
    wl_fail(error, WL_ERROR_UNSUPPORTED,
            "it is a build of HotSpot %u that wattline does not know%s%s; use JDK 11, 17, 21 or 25",
            jvm->version, missing ? ", with no " : "", missing ? missing : "");
    return WL_JVM_UNKNOWN;
}

wl_jvm_status wl_jvm_connect(wl_jvm *jvm, GError **error)
{
    if (!g_hash_table_contains(jvm->exports, "Structs")) {
        wl_fail(error, WL_ERROR_UNSUPPORTED, "it is not HotSpot; use a build of OpenJDK");
        return WL_JVM_UNKNOWN;
    }
    wl_jvm_layout *layout = &jvm->layout;
    if (layout->code_cache.low + 1 <= 1) /* absent, or not yet filled in */
        read_layout(jvm);
    /* Both are set long after the library's constructors, so the tables are whole when read again.
     * Old versions have no bounds. */
    if (!wl_jvm_word(jvm, layout->code_cache.low) && !wl_jvm_word(jvm, layout->call_stub_return))
        return WL_JVM_STARTING;
    const char *missing = read_layout(jvm);
    jvm->code_low = wl_jvm_word(jvm, layout->code_cache.low);
    jvm->code_high = wl_jvm_word(jvm, layout->code_cache.high);
    bool has_vanished =
        layout->major_version == WL_ABSENT || !wl_jvm_word(jvm, layout->major_version);
    if (has_vanished || (!missing && jvm->code_high <= jvm->code_low))
        return WL_JVM_STARTING;
    return check_version(jvm, missing, error);
}

uint32_t wl_jvm_packed_uint(const wl_jvm *jvm, wl_cursor *stream)
{
    enum {
        MOST_BYTES = 5,
        FIRST_HIGH_BYTE = 192,
        BITS_A_BYTE = 6,
    };
    uint32_t excluded = jvm->version >= FIRST_VERSION_WITHOUT_ZERO_BYTES;
    uint32_t sum = 0;
    for (unsigned i = 0; i < MOST_BYTES; i++) {
        uint8_t byte = wl_cursor_u8(stream);
        sum += (byte - excluded) << BITS_A_BYTE * i;
        if (byte < FIRST_HIGH_BYTE)
            break;
    }
    return sum;
}

char *wl_jvm_symbol(const wl_jvm *jvm, uint64_t symbol)
{
    const wl_jvm_layout *layout = &jvm->layout;
    uint8_t start[USUAL_SYMBOL_BYTES];
    bool has_start = wl_memory_read(jvm->memory, symbol, start, sizeof start);
    uint64_t length = has_start
                          ? wl_field((wl_bytes){start, sizeof start}, layout->symbol.length, 2)
                          : wl_memory_uint(jvm->memory, symbol + layout->symbol.length, 2);
    g_autofree char *text = has_start && layout->symbol.text + length <= sizeof start
                                ? g_strndup((const char *)start + layout->symbol.text, length)
                                : wl_memory_copy(jvm->memory, symbol + layout->symbol.text, length);
    /* Java's UTF-8 has no zero bytes. */
    return text && length && strlen(text) == length ? g_steal_pointer(&text) : NULL;
}

char *wl_jvm_pool_symbol(const wl_jvm *jvm, uint64_t pool, uint32_t index)
{
    uint64_t entry = pool + jvm->layout.pool.size + index * sizeof(uint64_t);
    return index ? wl_jvm_symbol(jvm, wl_jvm_word(jvm, entry)) : NULL;
}
