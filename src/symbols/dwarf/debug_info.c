/* debug_info.c: inline chains and lines from DWARF. */
#include "symbols/debug_info.h"

#include "symbols/demangle.h"
#include "symbols/dwarf/open.h"
#include "symbols/dwarf/signature.h"
#include "symbols/dwarf/source.h"
#include "symbols/dwarf/unit.h"
#include "symbols/ranges.h"

const char wl_names_source[] = "dwarf";

typedef struct {
    Dwarf_Die root;
    wl_unit *unit; /* indexed on first use */
} unit_slot;

struct wl_debug_info {
    wl_binary_context *context;
    wl_symbol_table *symbols;
    wl_open_dwarf opened;
    GArray *units;     /* unit_slot */
    GArray *ranges;    /* wl_range, whose value is a unit */
    GHashTable *names; /* a declaration's `addr` -> the function's name */
    wl_sources *sources;
    wl_signatures *signatures;
};

/* Each unit is asked for its ranges, because clang writes no .debug_aranges, and a program built by
 * two compilers has a partial one. */
static void list_units(wl_debug_info *info, const char *path)
{
    unit_slot slot = {0};
    Dwarf_CU *unit = NULL;
    int status = 0;
    while ((status = dwarf_get_units(info->opened.dwarf, unit, &unit, NULL, NULL, &slot.root,
                                     NULL)) == 0)
        if (slot.root.addr && wl_add_live_ranges(info->ranges, &slot.root, info->units->len))
            g_array_append_val(info->units, slot);
    if (status < 0)
        wl_context_problem(info->context, "debug-info-damaged",
                           "cannot read all the debug information in %s: %s; rebuild or "
                           "reinstall it",
                           path, dwarf_errmsg(-1));
    wl_ranges_sort(info->ranges);
}

wl_debug_info *wl_debug_info_new(wl_binary_context *context, wl_symbol_table *symbols,
                                 const wl_elf_file *file, const char *path)
{
    wl_open_dwarf opened = {0};
    if (!wl_dwarf_open(&opened, context, file, path))
        return NULL;
    wl_debug_info *info = g_new0(wl_debug_info, 1);
    *info = (wl_debug_info){.context = context,
                            .symbols = symbols,
                            .opened = opened,
                            .units = g_array_new(FALSE, FALSE, sizeof(unit_slot)),
                            .ranges = wl_ranges_new(),
                            .names = g_hash_table_new(NULL, NULL),
                            .sources = wl_sources_new(context),
                            .signatures = wl_signatures_new()};
    list_units(info, path);
    return info;
}

void wl_debug_info_free(wl_debug_info *info)
{
    for (guint i = 0; i < info->units->len; i++)
        g_clear_pointer(&g_array_index(info->units, unit_slot, i).unit, wl_unit_free);
    g_array_unref(info->units);
    g_array_unref(info->ranges);
    g_hash_table_unref(info->names);
    wl_sources_free(info->sources);
    wl_signatures_free(info->signatures);
    wl_dwarf_close(&info->opened);
    g_free(info);
}

static wl_unit *unit_at(wl_debug_info *info, uint64_t address)
{
    const wl_range *range = wl_ranges_find(info->ranges, address);
    if (!range)
        return NULL;
    unit_slot *slot = &g_array_index(info->units, unit_slot, range->value);
    if (!slot->unit)
        slot->unit = wl_unit_new(info->context, slot->root);
    return slot->unit;
}

/* LTO mixes languages in one unit, and the units that dwz makes name none. */
static int language_of(wl_unit *unit, Dwarf_Die *declaration)
{
    Dwarf_Die root;
    int language = dwarf_diecu(declaration, &root, NULL, NULL) ? dwarf_srclang(&root) : -1;
    return language > 0 ? language : dwarf_srclang(&unit->tree);
}

static bool is_cxx(int language)
{
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* The symbol of a copy that was not inlined, so that both copies get exactly the same name. */
static const char *name_of_copy(wl_debug_info *info, wl_unit *unit, Dwarf_Die *declaration,
                                const char *own_name)
{
    uint64_t address = GPOINTER_TO_SIZE(g_hash_table_lookup(unit->copies, declaration->addr));
    const char *name = address ? wl_symbol_table_find(info->symbols, address).name : NULL;
    /* The linker may have folded the copy into another function with the same code. */
    g_autofree char *stem = g_strndup(own_name, strcspn(own_name, "<"));
    return name && strstr(name, stem) ? name : NULL;
}

static char *spell_name(wl_debug_info *info, wl_unit *unit, Dwarf_Die *entry,
                        Dwarf_Die *declaration)
{
    const char *name = wl_entry_string(entry, DW_AT_name);
    int language = language_of(unit, declaration);
    const char *mangled = wl_entry_string(entry, DW_AT_linkage_name);
    if (!mangled)
        mangled = wl_entry_string(entry, DW_AT_MIPS_linkage_name);
    if (mangled)
        return wl_demangle(wl_symbol_table_public_name(info->symbols, mangled));
    if (!name)
        return NULL;
    if (wl_language_is_c(language))
        return g_strdup(wl_symbol_table_public_name(info->symbols, name));
    const char *copy = name_of_copy(info, unit, declaration, name);
    if (copy)
        return g_strdup(copy);
    bool is_qualified = is_cxx(language) && !dwarf_hasattr(declaration, DW_AT_external);
    return is_qualified ? wl_signature_of(info->signatures, *entry) : g_strdup(name);
}

static const char *name_of(wl_debug_info *info, wl_unit *unit, Dwarf_Die *entry)
{
    Dwarf_Die declaration = wl_entry_declaration(*entry);
    const char *name = g_hash_table_lookup(info->names, declaration.addr);
    if (name)
        return name;
    g_autofree char *spelt = spell_name(info, unit, entry, &declaration);
    name = spelt ? wl_context_keep(info->context, spelt) : NULL;
    g_hash_table_insert(info->names, declaration.addr, (char *)name);
    return name;
}

/* GCC says where a lambda is written only on its class, if at all. */
static Dwarf_Die declaring_entry(wl_debug_info *info, Dwarf_Die *function)
{
    if (dwarf_hasattr_integrate(function, DW_AT_decl_line))
        return *function;
    Dwarf_Die declaration = wl_entry_declaration(*function);
    Dwarf_Die owner;
    bool is_method = dwarf_hasattr(&declaration, DW_AT_artificial) &&
                     wl_signatures_scope(info->signatures, &declaration, &owner) &&
                     wl_tag_is_class(dwarf_tag(&owner));
    return is_method ? owner : *function;
}

static void describe(wl_debug_info *info, wl_unit *unit, wl_scope *scope)
{
    Dwarf_Die *entry = &scope->entry;
    Dwarf_Die declaring = declaring_entry(info, entry);
    scope->described = true;
    scope->source = (wl_source_location){
        .function = name_of(info, unit, entry),
        .declared_file = wl_sources_file(info->sources, unit, &declaring, DW_AT_decl_file),
        .declared_line = wl_entry_number(&declaring, DW_AT_decl_line),
        .file = wl_sources_file(info->sources, unit, entry, DW_AT_call_file),
        .line = wl_entry_number(entry, DW_AT_call_line),
    };
}

void wl_debug_info_locate(wl_debug_info *info, uint64_t address, GArray *chain)
{
    wl_unit *unit = unit_at(info, address);
    if (!unit)
        return;
    wl_line line = wl_sources_line(info->sources, unit, address);
    wl_scope *scope = wl_unit_scope_at(unit, address);
    if (!scope && line.file)
        g_array_append_vals(chain, (&(wl_source_location){.file = line.file, .line = line.line}),
                            1);
    for (; scope; scope = wl_unit_caller(unit, scope)) {
        if (!scope->described)
            describe(info, unit, scope);
        wl_source_location level = scope->source;
        level.file = line.file;
        level.line = line.line;
        /* An inlined call with no name counts as part of its caller. */
        if (level.function || scope->caller == WL_NO_SCOPE)
            g_array_append_val(chain, level);
        line = (wl_line){.file = scope->source.file, .line = scope->source.line};
    }
}

void wl_debug_info_lines(wl_debug_info *info, wl_code_range range, GArray *lines)
{
    wl_line last = {0};
    for (uint64_t address = range.address; address - range.address < range.size;) {
        wl_unit *unit = unit_at(info, address);
        wl_line line = unit ? wl_sources_line(info->sources, unit, address)
                            : (wl_line){.next_address = UINT64_MAX};
        if (line.file != last.file || line.line != last.line) {
            wl_line_start start = {range.offset + (address - range.address), line.file, line.line};
            g_array_append_val(lines, start);
        }
        last = line;
        uint64_t next = MIN(line.next_address, wl_ranges_next_start(info->ranges, address));
        if (next <= address)
            break;
        address = next;
    }
}
