/* jvm.h: a HotSpot JVM in another process, read through the tables that it exports.
 *
 * The JVM runs on while we read, and may have exited. So every value that we read is checked before
 * it sizes or indexes anything, and what does not make sense is unknown. */
#pragma once

#include "base/cursor.h"
#include "hotspot/layout.h"
#include "hotspot/tables.h"
#include "platform/process_memory.h"

typedef struct {
    int memory;
    wl_jvm_library library;
    /* These are set once it has started. */
    wl_jvm_layout layout;
    uint32_t version;
    uint64_t code_low, code_high;
    /* See wl_jvm_new_round. */
    uint64_t round_ns, unloaded_ns;
    uint64_t next_position; /* see wl_jvm_take_positions */
    GHashTable *exports;
} wl_jvm;

/* Takes `memory`, and borrows the library's file. */
wl_jvm *wl_jvm_new(int memory, wl_jvm_library library);
void wl_jvm_free(wl_jvm *jvm);

typedef enum {
    WL_JVM_STARTING, /* or gone */
    WL_JVM_READY,
    WL_JVM_UNKNOWN, /* the error says in what way */
} wl_jvm_status;

/* Call it until the JVM is no longer starting. All else in this folder needs one that is ready. */
wl_jvm_status wl_jvm_connect(wl_jvm *jvm, GError **error);

/* What was read up to now may be outdated for the samples that follow. */
static inline void wl_jvm_new_round(wl_jvm *jvm, uint64_t now_ns, bool may_have_unloaded)
{
    jvm->round_ns = now_ns;
    if (may_have_unloaded)
        jvm->unloaded_ns = now_ns;
}

/* Gives a piece of code a range of numbers that nothing else will ever have, unlike its addresses.
 * Position 0 stays free. */
static inline uint64_t wl_jvm_take_positions(wl_jvm *jvm, uint64_t size)
{
    jvm->next_position += size;
    return jvm->next_position - size + 1;
}

static inline bool wl_jvm_holds_code(const wl_jvm *jvm, uint64_t address)
{
    return address - jvm->code_low < jvm->code_high - jvm->code_low;
}

/* These give 0 if the memory cannot be read. */
static inline uint64_t wl_jvm_word(const wl_jvm *jvm, uint64_t address)
{
    return wl_memory_word(jvm->memory, address);
}

static inline uint32_t wl_jvm_u32(const wl_jvm *jvm, uint64_t address)
{
    return (uint32_t)wl_memory_uint(jvm->memory, address, sizeof(uint32_t));
}

/* A field of a structure that was copied; 0 if it is absent. */
static inline uint64_t wl_field(wl_bytes copy, uint64_t offset, size_t width)
{
    wl_cursor cursor = wl_cursor_over(copy.data, copy.size);
    wl_cursor_bytes(&cursor, offset);
    return wl_cursor_uint(&cursor, width);
}

/* An integer in HotSpot's UNSIGNED5 coding. */
uint32_t wl_jvm_packed_uint(const wl_jvm *jvm, wl_cursor *stream);

/* The text of the Symbol at an address, or of an entry of a constant pool. NULL if there is none;
 * the caller frees it. */
char *wl_jvm_symbol(const wl_jvm *jvm, uint64_t symbol);
char *wl_jvm_pool_symbol(const wl_jvm *jvm, uint64_t pool, uint32_t index);
