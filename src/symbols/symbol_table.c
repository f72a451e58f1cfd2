/* symbol_table.c: the functions of a binary according to its ELF symbols. */
#include "symbols/symbol_table.h"

#include <string.h>

#include "symbols/demangle.h"
#include "symbols/frame_bounds.h"
#include "symbols/mini_debug_info.h"
#include "symbols/ranges.h"

#define VERSION_HIDDEN 0x8000

typedef struct {
    const char *raw_name; /* in its file's string table */
    const char *name;     /* demangled on first use */
    uint64_t section_end;
    uint8_t binding;
    bool outdated; /* kept only for programs linked against an old version */
} symbol_entry;

struct wl_symbol_table {
    wl_binary_context *context;
    wl_elf_file *mini_debug_info;
    GArray *entries;          /* symbol_entry */
    GArray *ranges;           /* wl_range, one for each address, whose value is an entry */
    GArray *frames;           /* wl_range, read on first use */
    GHashTable *public_names; /* raw name of an internal alias -> raw name of the chosen one */
};

static symbol_entry *entry_of(const wl_symbol_table *table, const wl_range *range)
{
    return &g_array_index(table->entries, symbol_entry, range->value);
}

/* Hand-written assembly often gives its functions no type. */
static bool may_be_function(const GElf_Sym *symbol)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
           symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < SHN_LORESERVE;
}

/* "$x" and "$d" mark code and data on Arm; ".L" starts an assembler's local label. */
static bool is_real_name(const char *name)
{
    if (!name || !name[0] || (name[0] == '.' && name[1] == 'L'))
        return false;
    return !(name[0] == '$' && name[1] && (!name[2] || name[2] == '.'));
}

static bool is_outdated(const char *name, Elf_Data *versions, int index)
{
    GElf_Versym version = 0;
    if (versions && gelf_getversym(versions, index, &version))
        return version & VERSION_HIDDEN;
    const char *at = strchr(name, '@');
    return at && at[1] != '@';
}

static void add_section(wl_symbol_table *table, Elf *elf, Elf_Scn *section, size_t strings,
                        Elf_Data *versions)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        GElf_Shdr home;
        if (!may_be_function(&symbol) || !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) ||
            !(home.sh_flags & SHF_EXECINSTR) || symbol.st_value - home.sh_addr >= home.sh_size)
            continue;
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        if (!is_real_name(name))
            continue;
        symbol_entry entry = {.raw_name = name,
                              .section_end = home.sh_addr + home.sh_size,
                              .binding = GELF_ST_BIND(symbol.st_info),
                              .outdated = is_outdated(name, versions, i)};
        uint64_t size = MIN(symbol.st_size, entry.section_end - symbol.st_value);
        wl_ranges_add(table->ranges, symbol.st_value, symbol.st_value + size, table->entries->len);
        g_array_append_val(table->entries, entry);
    }
}

/* Returns whether the file has a table of that type. */
static bool add_file(wl_symbol_table *table, const wl_elf_file *file, GElf_Word type)
{
    if (!file)
        return false;
    Elf *elf = wl_elf_file_handle(file);
    GElf_Shdr header;
    Elf_Data *versions = NULL;
    if (type == SHT_DYNSYM)
        versions = elf_getdata(wl_elf_file_section(file, ".gnu.version", &header), NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == type) {
            add_section(table, elf, section, header.sh_link, versions);
            return true;
        }
    }
    return false;
}

/* Lower is better. From the weightiest down: it has a size, it is not one of glibc's hidden
 * aliases, it has few leading underscores, it is current, it is global or at least weak, and it is
 * short. */
static uint64_t alias_rank(const wl_symbol_table *table, const wl_range *range)
{
    const symbol_entry *entry = entry_of(table, range);
    uint64_t rank = range->start == range->end;
    rank = rank << 1 | g_str_has_prefix(entry->raw_name, "__GI_");
    rank = rank << 8 | (uint8_t)strspn(entry->raw_name, "_");
    rank = rank << 1 | entry->outdated;
    rank = rank << 1 | (entry->binding == STB_LOCAL);
    rank = rank << 1 | (entry->binding == STB_WEAK);
    return rank << 32 | (uint32_t)strcspn(entry->raw_name, "@");
}

/* Unrelated functions also share an address when the linker folds identical code, so an alias
 * counts as the same function only if it is the chosen name with a prefix such as "__libc_". */
static void note_internal_alias(wl_symbol_table *table, const char *alias, const char *chosen)
{
    size_t alias_length = strlen(alias);
    size_t length = strcspn(chosen, "@");
    if (alias[0] != '_' || alias_length <= length)
        return;
    const char *tail = alias + alias_length - length;
    if (tail[-1] == '_' && memcmp(tail, chosen, length) == 0)
        g_hash_table_insert(table->public_names, (char *)alias, (char *)chosen);
}

static wl_range choose_alias(wl_symbol_table *table, const wl_range *aliases, guint count)
{
    const wl_range *best = aliases;
    for (guint i = 1; i < count; i++)
        if (alias_rank(table, &aliases[i]) < alias_rank(table, best))
            best = &aliases[i];
    for (guint i = 0; count > 1 && i < count; i++)
        note_internal_alias(table, entry_of(table, &aliases[i])->raw_name,
                            entry_of(table, best)->raw_name);
    return *best;
}

static void keep_one_name_an_address(wl_symbol_table *table)
{
    wl_range *ranges = (wl_range *)table->ranges->data;
    guint kept = 0;
    uint64_t covered = 0;
    for (guint first = 0, next = 0; first < table->ranges->len; first = next) {
        while (next < table->ranges->len && ranges[next].start == ranges[first].start)
            next++;
        wl_range chosen = choose_alias(table, &ranges[first], next - first);
        bool is_inner_label = chosen.start == chosen.end && chosen.start < covered;
        if (!is_inner_label)
            ranges[kept++] = chosen;
        covered = MAX(covered, chosen.end);
    }
    g_array_set_size(table->ranges, kept);
}

static const GArray *frames_of(wl_symbol_table *table)
{
    if (!table->frames)
        table->frames = wl_frame_bounds_read(table->context->file);
    return table->frames;
}

/* A symbol with no size ends with its call-frame entry, or where anything else begins. */
static void bound_unsized(wl_symbol_table *table)
{
    for (guint i = 0; i < table->ranges->len; i++) {
        wl_range *range = &g_array_index(table->ranges, wl_range, i);
        if (range->end != range->start)
            continue;
        const wl_range *frame = wl_ranges_find(frames_of(table), range->start);
        uint64_t end = frame ? frame->end : wl_ranges_next_start(frames_of(table), range->start);
        uint64_t next = wl_ranges_next_start(table->ranges, range->start);
        range->end = MIN(MIN(end, next), entry_of(table, range)->section_end);
    }
}

wl_symbol_table *wl_symbol_table_new(wl_binary_context *context, const wl_elf_file *debug_file)
{
    wl_symbol_table *table = g_new0(wl_symbol_table, 1);
    table->context = context;
    table->entries = g_array_new(FALSE, FALSE, sizeof(symbol_entry));
    table->ranges = wl_ranges_new();
    table->public_names = g_hash_table_new(g_str_hash, g_str_equal);
    add_file(table, context->file, SHT_DYNSYM);
    bool has_symtab = add_file(table, context->file, SHT_SYMTAB);
    has_symtab |= add_file(table, debug_file, SHT_SYMTAB);
    if (!has_symtab) {
        table->mini_debug_info = wl_mini_debug_info_open(context);
        add_file(table, table->mini_debug_info, SHT_SYMTAB);
    }
    wl_ranges_sort(table->ranges);
    keep_one_name_an_address(table);
    bound_unsized(table);
    wl_ranges_sort(table->ranges);
    return table;
}

void wl_symbol_table_free(wl_symbol_table *table)
{
    g_clear_pointer(&table->mini_debug_info, wl_elf_file_free);
    g_clear_pointer(&table->frames, g_array_unref);
    g_array_unref(table->entries);
    g_array_unref(table->ranges);
    g_hash_table_unref(table->public_names);
    g_free(table);
}

static const char *keep_demangled(const wl_symbol_table *table, const char *raw_name)
{
    g_autofree char *name = wl_demangle(raw_name);
    return wl_context_keep(table->context, name);
}

static wl_symbol symbol_over(const wl_range *range, const char *name)
{
    return range ? (wl_symbol){name, range->start, range->end - range->start} : (wl_symbol){0};
}

wl_symbol wl_symbol_table_find(wl_symbol_table *table, uint64_t address)
{
    const wl_range *range = wl_ranges_find(table->ranges, address);
    if (!range)
        return symbol_over(wl_ranges_find(frames_of(table), address), NULL);
    symbol_entry *entry = entry_of(table, range);
    if (!entry->name)
        entry->name = keep_demangled(table, entry->raw_name);
    return symbol_over(range, entry->name);
}

bool wl_symbol_table_recall(const wl_symbol_table *table, uint64_t address, wl_symbol *symbol)
{
    const wl_range *range = wl_ranges_find(table->ranges, address);
    if (range)
        *symbol = symbol_over(range, entry_of(table, range)->name);
    else if (table->frames)
        *symbol = symbol_over(wl_ranges_find(table->frames, address), NULL);
    return range ? symbol->name != NULL : table->frames != NULL;
}

const char *wl_symbol_table_public_name(const wl_symbol_table *table, const char *name)
{
    const char *chosen = g_hash_table_lookup(table->public_names, name);
    return chosen ? keep_demangled(table, chosen) : name;
}
