/* layout.h: where one build of HotSpot keeps what we read.
 *
 * Each member is an offset into a structure, the address of a static field, or a size. Those that
 * only some versions have are WL_ABSENT in the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WL_ABSENT UINT64_MAX

typedef struct {
    uint64_t major_version, call_stub_return, can_redefine;
    struct {
        uint64_t heaps, low, high;
    } code_cache;
    struct {
        uint64_t length, items;
    } growable_array;
    struct {
        uint64_t memory, segment_map, log2_segment, space_low, space_high, block_size, block_used;
    } heap;
    struct {
        uint64_t name, size, frame_words, frame_complete;
        uint64_t code_begin, code_end;     /* addresses, up to JDK 22 */
        uint64_t code_offset, data_offset; /* from the blob, after that */
        uint64_t mutable_data, mutable_size, relocation_size;
    } blob;
    struct {
        uint64_t size, method, compile_id, state, original_pc, stubs_offset, pcs_offset;
        uint64_t deopt, deopt_method_handle; /* like the blob's code: addresses, or offsets */
        uint64_t pcs_end_offset, scopes_begin, metadata_offset;
        uint64_t immutable_data, immutable_size;
    } nmethod;
    struct {
        uint64_t size, pc_offset, scope_offset;
    } pc_desc;
    struct {
        uint64_t queue, buffer, end, codelet_size, codelet_description, codelet_header;
    } interpreter;
    struct {
        uint64_t body, header_size, size_words, pool, flags, code_size, name_index;
    } method;
    struct {
        uint64_t size, length, holder, file_index;
    } pool;
    struct {
        uint64_t name, pool, file_index, fields, field_count, field_stream, array_items;
        uint64_t thread, string;
    } klass;
    struct {
        uint64_t length, text;
    } symbol;
    struct {
        uint64_t first, next, list, list_length, list_items, os_thread, id, object, handle;
    } thread;
    struct {
        uint64_t base, shift;
    } narrow_pointers;
    struct {
        uint64_t all, count, size, name, value, state;
    } flag;
    struct {
        uint64_t start, top;
    } counters;
} wl_jvm_layout;

/* Takes the result of wl_jvm_read_tables. Returns NULL, or the name of something that is needed and
 * missing. */
const char *wl_jvm_layout_fill(wl_jvm_layout *layout, GHashTable *entries);
