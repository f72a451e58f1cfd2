/* v8_heap.h: objects in the heap of a running Node, found through V8's exported v8dbg_ constants.
 *
 * The garbage collector moves objects while we read, so every result may be nonsense: sizes are
 * bounded here, and the caller checks the outcome against what it knows. Addresses are untagged,
 * and 0 is no object. */
#pragma once

#include "base/cursor.h"
#include "platform/elf_file.h"

typedef struct {
    int memory;
    uint32_t code_type, stream_type, function_type, script_type;
    uint32_t deopt_data;                          /* in a Code; its position table is next */
    uint32_t literals, function, inlining_places; /* indexes in that data */
    uint32_t scope_info, script;                  /* in a SharedFunctionInfo */
    uint32_t script_name, line_ends;
    uint32_t first_variable; /* an index in a ScopeInfo */
} wl_v8_heap;

/* Fails if the file exports no such constants. Borrows `memory`. */
bool wl_v8_heap_init(wl_v8_heap *heap, const wl_elf_file *file, int memory);

/* The object that a field, or an element of an array, points to. */
uint64_t wl_v8_field(const wl_v8_heap *heap, uint64_t object, uint64_t offset);
uint64_t wl_v8_element(const wl_v8_heap *heap, uint64_t array, uint64_t index);

/* The small integer in a field, or UINT32_MAX if it holds a pointer. */
uint32_t wl_v8_integer(const wl_v8_heap *heap, uint64_t object, uint64_t offset);

/* UINT32_MAX if there is no object. */
uint32_t wl_v8_type(const wl_v8_heap *heap, uint64_t object);

/* The contents of an array, or NULL. */
GBytes *wl_v8_array(const wl_v8_heap *heap, uint64_t array, size_t element_bytes);

/* In UTF-8; "" for anything but a short string. The caller frees it. */
char *wl_v8_string(const wl_v8_heap *heap, uint64_t string);
