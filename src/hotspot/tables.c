/* tables.c: the tables in which HotSpot describes its own structures to debuggers. */
#include "hotspot/tables.h"

#include <string.h>

#include "platform/process_memory.h"

#define PREFIX "gHotSpotVM"

enum {
    PAGE_BYTES = 4096,
    MOST_ENTRIES = 10000,
    MOST_NAME_BYTES = 200,
};

GHashTable *wl_jvm_exports(wl_jvm_library library)
{
    GHashTable *exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GElf_Shdr header;
    Elf_Scn *section = wl_elf_file_section(library.file, ".dynsym", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name =
            elf_strptr(wl_elf_file_handle(library.file), header.sh_link, symbol.st_name);
        if (name && symbol.st_shndx != SHN_UNDEF && g_str_has_prefix(name, PREFIX))
            g_hash_table_insert(exports, g_strdup(name + strlen(PREFIX)),
                                GSIZE_TO_POINTER(library.bias + symbol.st_value));
    }
    return exports;
}

/* Thousands of small reads fall on about a hundred pages. */
typedef struct {
    int memory;
    GHashTable *exports, *pages, *entries;
} table_reader;

static uint8_t byte_at(const table_reader *reader, uint64_t address)
{
    void *key = GSIZE_TO_POINTER(address / PAGE_BYTES);
    void *page = NULL;
    if (!g_hash_table_lookup_extended(reader->pages, key, NULL, &page)) {
        page = wl_memory_copy(reader->memory, address - address % PAGE_BYTES, PAGE_BYTES);
        g_hash_table_insert(reader->pages, key, page);
    }
    return page ? ((const uint8_t *)page)[address % PAGE_BYTES] : 0;
}

static uint64_t uint_at(const table_reader *reader, uint64_t address, unsigned width)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++)
        value |= (uint64_t)byte_at(reader, address + i) << 8 * i;
    return value;
}

static void append_string(const table_reader *reader, uint64_t pointer_address, GString *text)
{
    uint64_t address = uint_at(reader, pointer_address, sizeof address);
    for (uint8_t next; text->len < MOST_NAME_BYTES && (next = byte_at(reader, address++));)
        g_string_append_c(text, (char)next);
}

static uint64_t exported(const table_reader *reader, const char *table, const char *suffix)
{
    g_autofree char *name = g_strconcat(table, suffix, NULL);
    return uint_at(reader, GPOINTER_TO_SIZE(g_hash_table_lookup(reader->exports, name)), 8);
}

/* Each names the export that holds the offset of a column. */
typedef struct {
    const char *table, *name, *second_name, *value;
    unsigned value_width;
} table_shape;

static const table_shape shapes[] = {
    {"Struct", "EntryTypeNameOffset", "EntryFieldNameOffset", "EntryOffsetOffset", 8},
    {"Type", "EntryTypeNameOffset", NULL, "EntrySizeOffset", 8},
    {"IntConstant", "EntryNameOffset", NULL, "EntryValueOffset", 4},
};

static void read_table(const table_reader *reader, const table_shape *shape)
{
    uint64_t entry = exported(reader, shape->table, "s");
    uint64_t stride = exported(reader, shape->table, "EntryArrayStride");
    uint64_t name = exported(reader, shape->table, shape->name);
    uint64_t value = exported(reader, shape->table, shape->value);
    uint64_t field = shape->second_name ? exported(reader, shape->table, shape->second_name) : 0;
    uint64_t address = field ? exported(reader, shape->table, "EntryAddressOffset") : 0;
    for (int i = 0; i < MOST_ENTRIES && stride && uint_at(reader, entry + name, 8);
         i++, entry += stride) {
        GString *key = g_string_new(NULL);
        append_string(reader, entry + name, key);
        uint64_t number = uint_at(reader, entry + value, shape->value_width);
        if (field) {
            append_string(reader, entry + field, g_string_append(key, "::"));
            number |= uint_at(reader, entry + address, 8); /* one of the two is zero */
        }
        g_hash_table_insert(reader->entries, g_string_free(key, FALSE), GSIZE_TO_POINTER(number));
    }
}

GHashTable *wl_jvm_read_tables(int memory, GHashTable *exports)
{
    g_autoptr(GHashTable) pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    table_reader reader = {memory, exports, pages,
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        read_table(&reader, &shapes[i]);
    return reader.entries;
}
