/* v8_lines.c: follows V8's objects from a piece of code to its source positions.
 *
 *   instructions <- InstructionStream -> Code -> position table
 *                                             -> deoptimisation data -> the places of inlined calls
 *                                                                    -> SharedFunctionInfos
 *   SharedFunctionInfo -> ScopeInfo: name, start        -> Script: name, line ends
 *
 * A position holds a flag in bit 0, an offset into a script in the next 30 bits, and the number of
 * an inlined call in the next 16. Both count from 1. */
#include "collect/jit/v8_lines.h"

#include "collect/jit/v8_heap.h"
#include "platform/process_memory.h"

enum {
    WORD = 8,
    SMALLEST_HEADER_BYTES = 16,
    LARGEST_HEADER_BYTES = 128,
    MOST_CODE_FIELD_BYTES = 96,
    ARRAY_LENGTH = 8,
    /* A ScopeInfo's slots: flags, parameters, variables; in later releases start and end; the
     * variables' names, or one table of many; their kinds; name, its slot, inferred name; in
     * earlier releases start and end. */
    VARIABLE_COUNT_SLOT = 2,
    EARLY_START_SLOT = 3,
    VARIABLES_THAT_NEED_A_TABLE = 75,
    INFERRED_NAME_DISTANCE = 2,
    LATE_START_DISTANCE = 3,
    INLINING_PLACE_BYTES = 16,
    MOST_INLINED_CALLS = 4096,
    MOST_KEPT_LINE_BYTES = 32 << 20,
};

struct wl_v8_lines {
    wl_v8_heap heap;
    GHashTable *line_ends; /* "COUNT FILE" to GBytes; scripts move, so addresses would not do */
    size_t kept_bytes;
    bool has_found_code; /* so this release is one that we can read */
};

/* The function that was compiled, or one inlined call in it. */
typedef struct {
    wl_code_name name;
    GBytes *line_ends;
    uint64_t call_position;
    uint32_t number; /* in the wl_code_lines */
} v8_function;

static void clear_function(void *pointer)
{
    v8_function *function = pointer;
    wl_code_name_clear(&function->name);
    g_clear_pointer(&function->line_ends, g_bytes_unref);
}

wl_v8_lines *wl_v8_lines_new(const wl_elf_file *file, int memory)
{
    wl_v8_lines v8 = {0};
    if (!wl_v8_heap_init(&v8.heap, file, memory))
        return NULL;
    v8.line_ends =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return g_memdup2(&v8, sizeof v8);
}

void wl_v8_lines_free(wl_v8_lines *v8)
{
    g_hash_table_unref(v8->line_ends);
    g_free(v8);
}

/* The header's size depends on the release and the CPU. In Node 18 it is the Code itself. */
static uint64_t code_before(const wl_v8_heap *heap, uint64_t start)
{
    for (uint64_t size = SMALLEST_HEADER_BYTES; size <= LARGEST_HEADER_BYTES; size *= 2) {
        uint64_t code = start - size;
        if (heap->stream_type && wl_v8_type(heap, code) == heap->stream_type)
            code = wl_v8_field(heap, code, WORD);
        if (wl_v8_type(heap, code) == heap->code_type)
            return code;
    }
    return 0;
}

/* Not every release tells which field of a Code is the size, so any will do. */
bool wl_v8_code_is_gone(wl_v8_lines *v8, uint64_t start, uint64_t size)
{
    uint32_t fields[MOST_CODE_FIELD_BYTES / sizeof(uint32_t)] = {0};
    wl_memory_read(v8->heap.memory, code_before(&v8->heap, start), fields, sizeof fields);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fields[i] == size) {
            v8->has_found_code = true;
            return false;
        }
    }
    /* Nothing can be told once the process has exited. */
    return v8->has_found_code && wl_memory_read(v8->heap.memory, start, fields, 1);
}

static GBytes *line_ends_of(wl_v8_lines *v8, uint64_t script, const char *file)
{
    uint64_t array = wl_v8_field(&v8->heap, script, v8->heap.line_ends);
    g_autofree char *key =
        g_strdup_printf("%u %s", wl_v8_integer(&v8->heap, array, ARRAY_LENGTH), file);
    GBytes *ends = g_hash_table_lookup(v8->line_ends, key);
    if (ends)
        return g_bytes_ref(ends);
    ends = wl_v8_array(&v8->heap, array, WORD);
    if (!ends)
        return NULL;
    v8->kept_bytes += g_bytes_get_size(ends);
    if (v8->kept_bytes > MOST_KEPT_LINE_BYTES) {
        g_hash_table_remove_all(v8->line_ends);
        v8->kept_bytes = 0;
    }
    g_hash_table_insert(v8->line_ends, g_steal_pointer(&key), g_bytes_ref(ends));
    return ends;
}

/* 0 if the offset is outside the script. */
static uint32_t line_at(const v8_function *function, uint32_t offset)
{
    gsize size = 0;
    const uint64_t *ends = g_bytes_get_data(function->line_ends, &size);
    size_t low = 0;
    for (size_t high = size / WORD; low < high;) {
        size_t middle = (low + high) / 2;
        if (ends[middle] >> 32 < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < size / WORD ? (uint32_t)low + 1 : 0;
}

static uint64_t slot(uint64_t index)
{
    return WORD + index * WORD;
}

static bool read_function(wl_v8_lines *v8, uint64_t shared, v8_function *function)
{
    const wl_v8_heap *heap = &v8->heap;
    if (wl_v8_type(heap, shared) != heap->function_type)
        shared = wl_v8_field(heap, shared, WORD); /* Node 24 may wrap it */
    uint64_t script = wl_v8_field(heap, shared, heap->script);
    if (wl_v8_type(heap, shared) != heap->function_type ||
        wl_v8_type(heap, script) != heap->script_type)
        return false;
    g_autofree char *file = wl_v8_string(heap, wl_v8_field(heap, script, heap->script_name));
    function->line_ends = line_ends_of(v8, script, file);
    if (!function->line_ends)
        return false;
    uint64_t scope = wl_v8_field(heap, shared, heap->scope_info);
    uint64_t variables = wl_v8_integer(heap, scope, slot(VARIABLE_COUNT_SLOT));
    uint64_t at = heap->first_variable + variables +
                  (variables < VARIABLES_THAT_NEED_A_TABLE ? variables : 1);
    uint64_t start_at =
        heap->first_variable > EARLY_START_SLOT ? EARLY_START_SLOT : at + LATE_START_DISTANCE;
    g_autofree char *name = wl_v8_string(heap, wl_v8_field(heap, scope, slot(at)));
    g_autofree char *inferred =
        wl_v8_string(heap, wl_v8_field(heap, scope, slot(at + INFERRED_NAME_DISTANCE)));
    uint32_t line = line_at(function, wl_v8_integer(heap, scope, slot(start_at)));
    function->name = wl_code_name_of_javascript(*name ? name : inferred, file, line);
    return line != 0;
}

/* Appends the compiled function, and then one for each inlined call. */
static bool read_functions(wl_v8_lines *v8, uint64_t data, GArray *functions)
{
    const wl_v8_heap *heap = &v8->heap;
    g_autoptr(GBytes) places =
        wl_v8_array(heap, wl_v8_element(heap, data, heap->inlining_places), 1);
    size_t count = places ? g_bytes_get_size(places) / INLINING_PLACE_BYTES : 0;
    if (!places || count > MOST_INLINED_CALLS)
        return false;
    g_array_set_size(functions, (guint)count + 1);
    v8_function *function = (v8_function *)functions->data;
    uint64_t outer = wl_v8_element(heap, data, heap->function);
    uint64_t literals = wl_v8_element(heap, data, heap->literals);
    wl_cursor cursor = wl_cursor_over(g_bytes_get_data(places, NULL), g_bytes_get_size(places));
    bool is_read = read_function(v8, outer, function);
    while (is_read && count-- > 0) {
        (++function)->call_position = wl_cursor_u64(&cursor);
        int32_t literal = (int32_t)wl_cursor_u64(&cursor); /* negative for a recursive call */
        is_read = read_function(
            v8, literal < 0 ? outer : wl_v8_element(heap, literals, (uint64_t)literal), function);
    }
    return is_read;
}

/* Among the first `count` functions. The line is 0 if the position makes no sense. */
static wl_code_point point_at(const GArray *functions, guint count, uint64_t position)
{
    uint32_t offset = (position >> 1 & ((1U << 30) - 1)) - 1;
    uint32_t index = position >> 31 & UINT16_MAX;
    if (position & 1 || index >= count)
        return (wl_code_point){0};
    const v8_function *function = &g_array_index(functions, v8_function, index);
    uint32_t line = line_at(function, offset);
    return (wl_code_point){function->number, line >= function->name.line ? line : 0};
}

static int64_t read_signed(wl_cursor *table)
{
    uint64_t zigzag = wl_cursor_varint(table);
    return (int64_t)(zigzag >> 1) ^ -(int64_t)(zigzag & 1);
}

/* Each entry is two differences. The sign of the first only tells statements from expressions. */
static void add_points(const GArray *functions, GBytes *table, wl_code_lines *lines)
{
    wl_cursor cursor = wl_cursor_over(g_bytes_get_data(table, NULL), g_bytes_get_size(table));
    uint64_t distance = 0;
    uint64_t position = 0;
    while (cursor.left) {
        int64_t step = read_signed(&cursor);
        distance += (uint64_t)(step < 0 ? ~step : step);
        position += (uint64_t)read_signed(&cursor);
        wl_code_point point = point_at(functions, functions->len, position);
        if (point.line && !cursor.failed)
            wl_code_lines_add(lines, distance, point);
    }
}

bool wl_v8_lines_read(wl_v8_lines *v8, uint64_t start, const wl_code_name *listed,
                      wl_code_lines *lines)
{
    const wl_v8_heap *heap = &v8->heap;
    uint64_t code = code_before(heap, start);
    g_autoptr(GArray) functions = g_array_new(FALSE, TRUE, sizeof(v8_function));
    g_array_set_clear_func(functions, clear_function);
    if (!read_functions(v8, wl_v8_field(heap, code, heap->deopt_data), functions))
        return false;
    const wl_code_name *found = &g_array_index(functions, v8_function, 0).name;
    g_autoptr(GBytes) table =
        wl_v8_array(heap, wl_v8_field(heap, code, heap->deopt_data + WORD), 1);
    if (!table || found->line != listed->line || strcmp(found->file, listed->file) != 0 ||
        strcmp(found->function, listed->function) != 0)
        return false;
    for (guint i = 1; i < functions->len; i++) {
        v8_function *function = &g_array_index(functions, v8_function, i);
        function->number = wl_code_lines_add_inlined(
            lines, &function->name, point_at(functions, i, function->call_position));
    }
    add_points(functions, table, lines);
    return true;
}
