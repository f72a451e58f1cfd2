/* code.c: one piece of a JVM's generated code: a CodeBlob, or an nmethod with its debug
 * information.
 */
#include "hotspot/code.h"

enum {
    MOST_HEADER_BYTES = 512,
    MOST_BLOB_BYTES = 64 << 20,
    NOT_INSTALLED = 0xff,
};

typedef struct {
    uint8_t bytes[MOST_HEADER_BYTES];
    wl_bytes blob;
    bool is_used;
} blob_header;

/* Reads as much as a compiled method has; the header of its heap block comes before it. */
static bool read_header(const wl_jvm *jvm, uint64_t blob, blob_header *header)
{
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t block = layout->heap.block_size;
    uint64_t size = block + layout->nmethod.size;
    if (size > sizeof header->bytes ||
        !wl_memory_read(jvm->memory, blob - block, header->bytes, size))
        return false;
    header->blob = (wl_bytes){header->bytes + block, layout->nmethod.size};
    header->is_used = wl_field((wl_bytes){header->bytes, block}, layout->heap.block_used, 1);
    return true;
}

bool wl_java_code_is_replaced(const wl_jvm *jvm, const wl_java_code *code)
{
    const wl_jvm_layout *layout = &jvm->layout;
    blob_header header;
    if (!read_header(jvm, code->blob.address, &header))
        return false;
    return !header.is_used || wl_field(header.blob, layout->blob.name, 8) != code->blob.name ||
           (code->kind == WL_JAVA_COMPILED &&
            wl_field(header.blob, layout->nmethod.compile_id, 4) != code->blob.compile_id);
}

static wl_bytes part_of(wl_bytes whole, uint64_t from, uint64_t to)
{
    return whole.data && from <= to && to <= whole.size ? (wl_bytes){whole.data + from, to - from}
                                                        : (wl_bytes){0};
}

static wl_bytes copy(const wl_jvm *jvm, uint64_t address, uint64_t size, void **owner)
{
    *owner = size <= MOST_BLOB_BYTES ? wl_memory_copy(jvm->memory, address, size) : NULL;
    return (wl_bytes){*owner, *owner ? size : 0};
}

bool wl_java_code_read_bytes(const wl_jvm *jvm, wl_java_code *code)
{
    code->bytes = copy(jvm, code->start, code->end - code->start, &code->copies[0]);
    return code->bytes.data != NULL;
}

/* Up to JDK 22:  header | code | oops | metadata | scopes | pcs | dependencies ... */
static void read_inline_parts(const wl_jvm *jvm, wl_bytes header, wl_java_code *code)
{
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t metadata = wl_field(header, layout->nmethod.metadata_offset, 4);
    uint64_t scopes = wl_field(header, layout->nmethod.scopes_begin, 8) - code->blob.address;
    uint64_t pcs = wl_field(header, layout->nmethod.pcs_offset, 4);
    uint64_t end = wl_field(header, layout->nmethod.pcs_end_offset, 4);
    wl_bytes blob =
        copy(jvm, code->blob.address, MAX(end, code->end - code->blob.address), &code->copies[0]);
    code->bytes = part_of(blob, code->start - code->blob.address, code->end - code->blob.address);
    code->metadata = part_of(blob, metadata, scopes);
    code->scopes = part_of(blob, scopes, pcs);
    code->pcs = part_of(blob, pcs, end);
    code->deopt_handlers[0] = wl_field(header, layout->nmethod.deopt, 8);
    code->deopt_handlers[1] = wl_field(header, layout->nmethod.deopt_method_handle, 8);
}

/* Later, in two allocations:  relocations | metadata,  and  ... | pcs | scopes */
static void read_separate_parts(const wl_jvm *jvm, wl_bytes header, wl_java_code *code)
{
    const wl_jvm_layout *layout = &jvm->layout;
    wl_java_code_read_bytes(jvm, code);
    uint64_t relocations = wl_field(header, layout->blob.relocation_size, 4);
    code->metadata =
        copy(jvm, wl_field(header, layout->blob.mutable_data, 8) + relocations,
             wl_field(header, layout->blob.mutable_size, 4) - relocations, &code->copies[1]);
    wl_bytes fixed = copy(jvm, wl_field(header, layout->nmethod.immutable_data, 8),
                          wl_field(header, layout->nmethod.immutable_size, 4), &code->copies[2]);
    uint64_t scopes = wl_field(header, layout->nmethod.pcs_end_offset, 4);
    code->pcs = part_of(fixed, wl_field(header, layout->nmethod.pcs_offset, 4), scopes);
    code->scopes = part_of(fixed, scopes, fixed.size);
    code->deopt_handlers[0] = code->blob.address + wl_field(header, layout->nmethod.deopt, 4);
    code->deopt_handlers[1] =
        code->blob.address + wl_field(header, layout->nmethod.deopt_method_handle, 4);
}

static bool read_compiled_method(const wl_jvm *jvm, wl_bytes header, wl_java_code *code)
{
    const wl_jvm_layout *layout = &jvm->layout;
    code->kind = WL_JAVA_COMPILED;
    code->blob.method = wl_field(header, layout->nmethod.method, 8);
    code->blob.compile_id = (uint32_t)wl_field(header, layout->nmethod.compile_id, 4);
    code->original_pc_offset = (uint32_t)wl_field(header, layout->nmethod.original_pc, 4);
    code->trampolines = code->blob.address + wl_field(header, layout->nmethod.stubs_offset, 4);
    if (wl_field(header, layout->nmethod.state, 1) == NOT_INSTALLED)
        return false;
    if (layout->nmethod.scopes_begin == WL_ABSENT)
        read_separate_parts(jvm, header, code);
    else
        read_inline_parts(jvm, header, code);
    return code->bytes.data != NULL;
}

static void read_extent(const wl_jvm_layout *layout, wl_bytes header, wl_java_code *code)
{
    bool has_addresses = layout->blob.code_begin != WL_ABSENT;
    code->start = has_addresses
                      ? wl_field(header, layout->blob.code_begin, 8)
                      : code->blob.address + wl_field(header, layout->blob.code_offset, 4);
    code->end = has_addresses ? wl_field(header, layout->blob.code_end, 8)
                              : code->blob.address + wl_field(header, layout->blob.data_offset, 4);
    int32_t words = (int32_t)wl_field(header, layout->blob.frame_words, 4);
    code->frame_bytes = (uint32_t)CLAMP(words, 0, UINT16_MAX) * sizeof(uint64_t);
    /* Later versions have 16 bits here. A prologue is short, and -1 means that there is none. */
    int16_t complete = (int16_t)wl_field(header, layout->blob.frame_complete, 2);
    code->frame_complete = (uint32_t)MAX(complete, 0);
}

wl_java_code *wl_java_code_read(const wl_jvm *jvm, uint64_t blob)
{
    const wl_jvm_layout *layout = &jvm->layout;
    blob_header header;
    if (!read_header(jvm, blob, &header) || !header.is_used)
        return NULL;
    g_autoptr(wl_java_code) code = g_new0(wl_java_code, 1);
    code->kind = WL_JAVA_STUB;
    code->blob = (wl_blob_identity){.address = blob,
                                    .name = wl_field(header.blob, layout->blob.name, 8),
                                    .size = (uint32_t)wl_field(header.blob, layout->blob.size, 4)};
    code->name = wl_memory_string(jvm->memory, code->blob.name);
    read_extent(layout, header.blob, code);
    if (!code->name || code->start < blob || code->end <= code->start ||
        code->end - blob > code->blob.size)
        return NULL;
    if (strcmp(code->name, "Interpreter") == 0)
        code->kind = WL_JAVA_INTERPRETER;
    else if (g_str_has_suffix(code->name, "nmethod") &&
             !read_compiled_method(jvm, header.blob, code))
        return NULL;
    return g_steal_pointer(&code);
}

void wl_java_code_clear(wl_java_code *code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(code->copies); i++)
        g_clear_pointer(&code->copies[i], g_free);
    g_clear_pointer(&code->name, g_free);
    code->bytes = code->pcs = code->scopes = code->metadata = (wl_bytes){0};
}

void wl_java_code_free(wl_java_code *code)
{
    wl_java_code_clear(code);
    g_free(code);
}

/* A PcDesc stands at the end of the instructions that it describes. So "the first at or after"
 * gives a call for its return address, and for an interrupt the instruction that it had to wait
 * for. */
static uint64_t find_scope(const wl_jvm_layout *layout, wl_bytes pcs, uint32_t distance,
                           uint32_t *last_distance)
{
    uint64_t size = MAX(layout->pc_desc.size, 1);
    uint64_t low = 0;
    uint64_t high = pcs.size / size;
    *last_distance = UINT32_MAX;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        int32_t offset = (int32_t)wl_field(pcs, middle * size + layout->pc_desc.pc_offset, 4);
        if (offset < (int64_t)distance) {
            low = middle + 1;
        } else {
            high = middle;
            *last_distance = (uint32_t)offset;
        }
    }
    return wl_field(pcs, low * size + layout->pc_desc.scope_offset, 4);
}

size_t wl_java_code_scopes(const wl_jvm *jvm, const wl_java_code *code, uint32_t distance,
                           wl_java_scope *scopes, size_t capacity, uint32_t *last_distance)
{
    size_t count = 0;
    uint64_t at = find_scope(&jvm->layout, code->pcs, distance, last_distance);
    while (at && at < code->scopes.size && count < capacity) {
        wl_cursor stream = wl_cursor_over(code->scopes.data + at, code->scopes.size - at);
        at = wl_jvm_packed_uint(jvm, &stream);
        uint64_t method_index = wl_jvm_packed_uint(jvm, &stream) - 1;
        uint32_t bytecode =
            wl_jvm_packed_uint(jvm, &stream); /* plus one; 0 is the method's entry */
        scopes[count++] = (wl_java_scope){
            wl_field(code->metadata, method_index * sizeof(uint64_t), 8), MAX(bytecode, 1) - 1};
    }
    if (count == 0)
        scopes[count++] = (wl_java_scope){code->blob.method, WL_NO_BYTECODE};
    return count;
}
