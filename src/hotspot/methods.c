/* methods.c: the names and lines of a JVM's methods.
 *
 *   Method ─> ConstMethod ─> ConstantPool ─> InstanceKlass
 *             | bytecodes    | Symbol* of each name
 *             | line table */
#include "hotspot/methods.h"

enum {
    MOST_HEADER_BYTES = 128,
    MOST_BODY_BYTES = 2 << 20,
    HAS_LINE_TABLE = 1,
    LONG_STEP = 0xff,
};

typedef struct {
    uint32_t bytecode_index, line;
} line_start;

typedef struct {
    const char *name, *file;
    uint32_t pool_length;
    uint64_t checked_ns;
} java_class;

struct wl_java_methods {
    wl_jvm *jvm;
    GHashTable *by_address;
    GHashTable *classes; /* by the address of the constant pool */
    GStringChunk *texts;
};

static void free_method(void *pointer)
{
    wl_java_method *method = pointer;
    g_array_unref(method->lines);
    g_free(method->name);
    g_free(method);
}

wl_java_methods *wl_java_methods_new(wl_jvm *jvm)
{
    wl_java_methods *methods = g_new(wl_java_methods, 1);
    *methods = (wl_java_methods){jvm, g_hash_table_new_full(NULL, NULL, NULL, free_method),
                                 g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 g_string_chunk_new(1 << 14)};
    return methods;
}

void wl_java_methods_free(wl_java_methods *methods)
{
    g_hash_table_unref(methods->by_address);
    g_hash_table_unref(methods->classes);
    g_string_chunk_free(methods->texts);
    g_free(methods);
}

/* A class file names its source without a folder, and the compiler expects it in the package's. */
static char *source_path(const char *class_name, const char *file)
{
    const char *slash = strrchr(class_name, '/');
    int folder_length = slash ? (int)(slash + 1 - class_name) : 0;
    return file ? g_strdup_printf("%.*s%s", folder_length, class_name, file) : g_strdup("");
}

static java_class *read_class(wl_java_methods *methods, uint64_t pool)
{
    const wl_jvm *jvm = methods->jvm;
    const wl_jvm_layout *layout = &jvm->layout;
    uint8_t bytes[MOST_HEADER_BYTES];
    wl_bytes header = {bytes, MIN(layout->pool.size, sizeof bytes)};
    if (!wl_memory_read(jvm->memory, pool, bytes, header.size))
        return NULL;
    uint64_t holder = wl_field(header, layout->pool.holder, 8);
    g_autofree char *name = wl_jvm_symbol(jvm, wl_jvm_word(jvm, holder + layout->klass.name));
    if (!name)
        return NULL;
    /* A lambda's class ends in its address, which differs from run to run. */
    char *address = strstr(name, "+0x");
    if (address)
        *address = '\0';
    uint64_t file_index = layout->pool.file_index == WL_ABSENT
                              ? wl_memory_uint(jvm->memory, holder + layout->klass.file_index, 2)
                              : wl_field(header, layout->pool.file_index, 2);
    g_autofree char *file = wl_jvm_pool_symbol(jvm, pool, (uint32_t)file_index);
    g_autofree char *path = source_path(name, file);
    java_class *found = g_new(java_class, 1);
    *found = (java_class){g_string_chunk_insert_const(methods->texts, g_strdelimit(name, "/", '.')),
                          g_string_chunk_insert_const(methods->texts, path),
                          (uint32_t)wl_field(header, layout->pool.length, 4), jvm->round_ns};
    return found;
}

static const java_class *class_of(wl_java_methods *methods, uint64_t pool)
{
    java_class *found = g_hash_table_lookup(methods->classes, GSIZE_TO_POINTER(pool));
    if (found && found->checked_ns >= methods->jvm->unloaded_ns)
        return found;
    found = read_class(methods, pool);
    if (found)
        g_hash_table_insert(methods->classes, GSIZE_TO_POINTER(pool), found);
    return found;
}

static uint32_t signed_step(const wl_jvm *jvm, wl_cursor *table)
{
    uint32_t zigzag = wl_jvm_packed_uint(jvm, table);
    return (zigzag >> 1) ^ -(zigzag & 1);
}

/* See CompressedLineNumberReadStream. */
static void read_lines(const wl_jvm *jvm, wl_java_method *method, uint64_t size)
{
    g_autofree uint8_t *bytes =
        wl_memory_copy(jvm->memory, method->bytecodes + method->bytecode_count, size);
    wl_cursor table = wl_cursor_over(bytes, bytes ? size : 0);
    line_start at = {0};
    for (uint8_t step; (step = wl_cursor_u8(&table));) {
        at.bytecode_index += step == LONG_STEP ? signed_step(jvm, &table) : step >> 3U;
        at.line += step == LONG_STEP ? signed_step(jvm, &table) : step & 7U;
        g_array_append_val(method->lines, at);
        method->first_line = method->first_line ? MIN(method->first_line, at.line) : at.line;
    }
}

static wl_java_method *read_method(wl_java_methods *methods, uint64_t address)
{
    const wl_jvm *jvm = methods->jvm;
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t body = wl_jvm_word(jvm, address + layout->method.body);
    uint8_t bytes[MOST_HEADER_BYTES];
    wl_bytes header = {bytes, MIN(layout->method.header_size, sizeof bytes)};
    if (!body || !wl_memory_read(jvm->memory, body, bytes, header.size))
        return NULL;
    uint64_t pool = wl_field(header, layout->method.pool, 8);
    uint64_t size = wl_field(header, layout->method.size_words, 4) * sizeof(uint64_t);
    uint32_t count = (uint32_t)wl_field(header, layout->method.code_size, 2);
    uint32_t name_index = (uint32_t)wl_field(header, layout->method.name_index, 2);
    const java_class *holder =
        size >= header.size + count && size <= MOST_BODY_BYTES ? class_of(methods, pool) : NULL;
    g_autofree char *name = holder && name_index < holder->pool_length
                                ? wl_jvm_pool_symbol(jvm, pool, name_index)
                                : NULL;
    if (!name)
        return NULL;
    wl_java_method *method = g_new(wl_java_method, 1);
    *method = (wl_java_method){.name = g_strconcat(holder->name, ".", name, NULL),
                               .class_name = holder->name,
                               .file = holder->file,
                               .bytecodes = body + header.size,
                               .bytecode_count = count,
                               .lines = g_array_new(FALSE, FALSE, sizeof(line_start))};
    if (wl_field(header, layout->method.flags, 2) & HAS_LINE_TABLE)
        read_lines(jvm, method, size - header.size - count);
    return method;
}

static bool is_same(const wl_java_method *a, const wl_java_method *b)
{
    return a->bytecodes == b->bytecodes && a->bytecode_count == b->bytecode_count &&
           a->first_line == b->first_line && a->file == b->file && strcmp(a->name, b->name) == 0;
}

wl_java_method *wl_java_method_at(wl_java_methods *methods, uint64_t address)
{
    wl_jvm *jvm = methods->jvm;
    wl_java_method *method = g_hash_table_lookup(methods->by_address, GSIZE_TO_POINTER(address));
    if (method && method->checked_ns >= jvm->unloaded_ns)
        return method;
    wl_java_method *fresh = address % sizeof address ? NULL : read_method(methods, address);
    /* If nothing is there now, the sample is from before the class, or the JVM, went away. */
    if (!fresh)
        return method;
    if (method && is_same(method, fresh)) {
        free_method(fresh);
    } else {
        method = fresh;
        method->position = wl_jvm_take_positions(jvm, method->bytecode_count + 1);
        g_hash_table_insert(methods->by_address, GSIZE_TO_POINTER(address), method);
    }
    method->checked_ns = jvm->round_ns;
    return method;
}

bool wl_java_may_be_method(const wl_java_methods *methods, uint64_t address)
{
    const wl_jvm *jvm = methods->jvm;
    if (g_hash_table_contains(methods->by_address, GSIZE_TO_POINTER(address)))
        return true;
    uint64_t body = wl_jvm_word(jvm, address + jvm->layout.method.body);
    uint64_t pool = wl_jvm_word(jvm, body + jvm->layout.method.pool);
    uint64_t holder = wl_jvm_word(jvm, pool + jvm->layout.pool.holder);
    return pool && wl_jvm_word(jvm, holder + jvm->layout.klass.pool) == pool;
}

uint32_t wl_java_method_line(const wl_java_method *method, uint32_t bytecode_index)
{
    line_start best = {0, method->first_line};
    for (guint i = 0; i < method->lines->len; i++) {
        line_start next = g_array_index(method->lines, line_start, i);
        if (next.bytecode_index <= bytecode_index && next.bytecode_index >= best.bytecode_index)
            best = next;
    }
    return best.line;
}
