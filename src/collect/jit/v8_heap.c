/* v8_heap.c: reads V8's objects on a 64-bit machine without pointer compression, as Node has it. */
#include "collect/jit/v8_heap.h"

#include "platform/process_memory.h"

#define PREFIX "v8dbg_"
#define AT(member) offsetof(wl_v8_heap, member)

enum {
    TAG_MASK = 3, /* 1 marks a pointer, and 3 a weak one */
    MAP_TYPE = 12,
    ARRAY_LENGTH = 8,
    ARRAY_DATA = 16,
    MOST_ARRAY_BYTES = 16 << 20,

    FIRST_NONSTRING_TYPE = 0x80,
    STRING_SHAPE_MASK = 7,
    SEQUENTIAL = 0,
    JOINED = 1,
    SLICED = 3,
    FORWARDED = 5,
    ONE_BYTE = 8,
    STRING_LENGTH = 12,
    STRING_FIRST = 16,
    STRING_SECOND = 24,
    MOST_STRING_LENGTH = 1024,
    MOST_STRING_PIECES = 64,
};

/* A constant's name ends in the type of its field, which changes between releases. */
static const struct {
    const char *start;
    size_t member;
} constants[] = {
    {"type_Code__", AT(code_type)},
    {"type_InstructionStream__", AT(stream_type)},
    {"type_SharedFunctionInfo__", AT(function_type)},
    {"type_Script__", AT(script_type)},
    {"class_Code__deoptimization_data__", AT(deopt_data)},
    {"DeoptimizationDataLiteralArrayIndex", AT(literals)},
    {"DeoptimizationDataSharedFunctionInfoIndex", AT(function)},
    {"DeoptimizationDataWrappedSharedFunctionInfoIndex", AT(function)},
    {"DeoptimizationDataInliningPositionsIndex", AT(inlining_places)},
    {"class_SharedFunctionInfo__name_or_scope_info__", AT(scope_info)},
    {"class_SharedFunctionInfo__script_", AT(script)},
    {"class_Script__name__", AT(script_name)},
    {"class_Script__line_ends__", AT(line_ends)},
    {"scopeinfo_idx_first_vars", AT(first_variable)},
};

static void take_constant(wl_v8_heap *heap, const wl_elf_file *file, const char *name,
                          uint64_t address)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (g_str_has_prefix(name, constants[i].start) &&
            wl_elf_file_offset_of(file, address, &offset))
            wl_elf_file_read(file, offset, (char *)heap + constants[i].member, sizeof(uint32_t));
}

bool wl_v8_heap_init(wl_v8_heap *heap, const wl_elf_file *file, int memory)
{
    /* Node 18 exports none of these indexes. */
    *heap = (wl_v8_heap){memory, .literals = 2, .function = 6, .inlining_places = 7};
    GElf_Shdr header;
    Elf_Scn *section = wl_elf_file_section(file, ".dynsym", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(wl_elf_file_handle(file), header.sh_link, symbol.st_name);
        if (name && symbol.st_shndx != SHN_UNDEF && g_str_has_prefix(name, PREFIX))
            take_constant(heap, file, name + strlen(PREFIX), symbol.st_value);
    }
    /* Only Node 20 exports it. Later it is the first field, and in Node 18 the second. */
    if (!heap->deopt_data)
        heap->deopt_data = heap->stream_type ? sizeof(uint64_t) : 2 * sizeof(uint64_t);
    return heap->code_type != 0;
}

static uint64_t word_at(const wl_v8_heap *heap, uint64_t object, uint64_t offset)
{
    return object ? wl_memory_word(heap->memory, object + offset) : 0;
}

uint64_t wl_v8_field(const wl_v8_heap *heap, uint64_t object, uint64_t offset)
{
    uint64_t word = word_at(heap, object, offset);
    return word & 1 ? word & ~(uint64_t)TAG_MASK : 0;
}

uint32_t wl_v8_integer(const wl_v8_heap *heap, uint64_t object, uint64_t offset)
{
    uint64_t word = word_at(heap, object, offset);
    return word & 1 ? UINT32_MAX : (uint32_t)(word >> 32);
}

uint64_t wl_v8_element(const wl_v8_heap *heap, uint64_t array, uint64_t index)
{
    return index < wl_v8_integer(heap, array, ARRAY_LENGTH)
               ? wl_v8_field(heap, array, ARRAY_DATA + index * sizeof(uint64_t))
               : 0;
}

uint32_t wl_v8_type(const wl_v8_heap *heap, uint64_t object)
{
    uint64_t map = wl_v8_field(heap, object, 0);
    uint16_t type = 0;
    return map && wl_memory_read(heap->memory, map + MAP_TYPE, &type, sizeof type) ? type
                                                                                   : UINT32_MAX;
}

GBytes *wl_v8_array(const wl_v8_heap *heap, uint64_t array, size_t element_bytes)
{
    size_t size = wl_v8_integer(heap, array, ARRAY_LENGTH) * element_bytes;
    void *bytes = array && size <= MOST_ARRAY_BYTES
                      ? wl_memory_copy(heap->memory, array + ARRAY_DATA, size)
                      : NULL;
    return bytes ? g_bytes_new_take(bytes, size) : NULL;
}

static uint32_t length_of(const wl_v8_heap *heap, uint64_t string)
{
    return (uint32_t)wl_memory_uint(heap->memory, string + STRING_LENGTH, sizeof(uint32_t));
}

static uint32_t copy_sequence(const wl_v8_heap *heap, uint64_t string, uint32_t from, uint32_t most,
                              gunichar2 *units)
{
    uint8_t bytes[MOST_STRING_LENGTH * sizeof *units];
    size_t width = wl_v8_type(heap, string) & ONE_BYTE ? 1 : sizeof *units;
    uint32_t count = MIN(most, length_of(heap, string) - from);
    if (!wl_memory_read(heap->memory, string + STRING_FIRST + from * width, bytes, count * width))
        return 0;
    wl_cursor cursor = wl_cursor_over(bytes, count * width);
    for (uint32_t i = 0; i < count; i++)
        units[i] = (gunichar2)wl_cursor_uint(&cursor, width);
    return count;
}

/* Copies from the piece of a string that holds unit `from`, and tells how many units that gave. */
static uint32_t copy_piece(const wl_v8_heap *heap, uint64_t string, uint32_t from, uint32_t most,
                           gunichar2 *units)
{
    for (int depth = 0; depth < MOST_STRING_PIECES; depth++) {
        uint32_t type = wl_v8_type(heap, string);
        uint32_t shape = type & STRING_SHAPE_MASK;
        if (type < FIRST_NONSTRING_TYPE && shape == SEQUENTIAL)
            return copy_sequence(heap, string, from, most, units);
        if (type >= FIRST_NONSTRING_TYPE ||
            (shape != JOINED && shape != SLICED && shape != FORWARDED))
            return 0;
        uint64_t part = wl_v8_field(heap, string, STRING_FIRST);
        if (shape == SLICED)
            from += wl_v8_integer(heap, string, STRING_SECOND);
        if (shape == JOINED && from >= length_of(heap, part)) {
            from -= length_of(heap, part);
            part = wl_v8_field(heap, string, STRING_SECOND);
        }
        string = part;
    }
    return 0;
}

char *wl_v8_string(const wl_v8_heap *heap, uint64_t string)
{
    gunichar2 units[MOST_STRING_LENGTH];
    uint32_t length = string ? length_of(heap, string) : 0;
    uint32_t done = 0;
    for (uint32_t count = 1; count && done < length && length <= MOST_STRING_LENGTH; done += count)
        count = copy_piece(heap, string, done, length - done, units + done);
    char *text = done && done == length ? g_utf16_to_utf8(units, done, NULL, NULL, NULL) : NULL;
    return text ? text : g_strdup("");
}
