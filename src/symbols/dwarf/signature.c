/* signature.c: spells a function's qualified name from its debug entries. */
#include "symbols/dwarf/signature.h"

#include <string.h>

#include "symbols/demangle.h"
#include "symbols/ranges.h"

/* Entries spelt for one name; types that refer to themselves would otherwise never end. */
#define MAX_STEPS 256

/* Entries have no link to their parent, but a scope's descendants lie in one range of offsets. */
typedef struct {
    GArray *entries; /* Dwarf_Die */
    GArray *ranges;  /* wl_range of offsets, whose value is an entry */
} scope_index;

struct wl_signatures {
    GHashTable *indexes; /* Dwarf_CU -> scope_index */
    int steps_left;
};

/* GCC's names for types, then the demangler's. */
static const char *const type_spellings[][2] = {
    {"short int", "short"},
    {"long int", "long"},
    {"long long int", "long long"},
    {"short unsigned int", "unsigned short"},
    {"long unsigned int", "unsigned long"},
    {"long long unsigned int", "unsigned long long"},
    {"__int128 unsigned", "unsigned __int128"},
};

static const struct {
    int tag;
    const char *suffix;
} type_modifiers[] = {
    {DW_TAG_pointer_type, "*"},
    {DW_TAG_reference_type, "&"},
    {DW_TAG_rvalue_reference_type, "&&"},
    {DW_TAG_const_type, " const"},
    {DW_TAG_volatile_type, " volatile"},
    {DW_TAG_restrict_type, ""},
    {DW_TAG_typedef, ""},
    {DW_TAG_array_type, " []"},
};

static void free_index(void *data)
{
    scope_index *index = data;
    g_array_unref(index->entries);
    g_array_unref(index->ranges);
    g_free(index);
}

wl_signatures *wl_signatures_new(void)
{
    wl_signatures *signatures = g_new0(wl_signatures, 1);
    signatures->indexes = g_hash_table_new_full(NULL, NULL, NULL, free_index);
    return signatures;
}

void wl_signatures_free(wl_signatures *signatures)
{
    g_hash_table_unref(signatures->indexes);
    g_free(signatures);
}

static void index_scopes(scope_index *index, Dwarf_Die *parent, uint64_t parent_end, int depth)
{
    Dwarf_Die next;
    bool more = depth < WL_DWARF_MAX_DEPTH && dwarf_child(parent, &next) == 0;
    while (more) {
        Dwarf_Die child = next;
        more = dwarf_siblingof(&child, &next) == 0;
        uint64_t end = more ? dwarf_dieoffset(&next) : parent_end;
        int tag = dwarf_tag(&child);
        bool is_named = tag == DW_TAG_namespace || tag == DW_TAG_module ||
                        tag == DW_TAG_subprogram || wl_tag_is_class(tag);
        if (is_named && dwarf_haschildren(&child) > 0) {
            wl_ranges_add(index->ranges, dwarf_dieoffset(&child) + 1, end, index->entries->len);
            g_array_append_val(index->entries, child);
        }
        if (is_named || tag == DW_TAG_lexical_block)
            index_scopes(index, &child, end, depth + 1);
    }
}

bool wl_signatures_scope(wl_signatures *signatures, Dwarf_Die *entry, Dwarf_Die *scope)
{
    scope_index *index = g_hash_table_lookup(signatures->indexes, entry->cu);
    if (!index) {
        index = g_new0(scope_index, 1);
        *index = (scope_index){g_array_new(FALSE, FALSE, sizeof(Dwarf_Die)), wl_ranges_new()};
        g_hash_table_insert(signatures->indexes, entry->cu, index);
        Dwarf_Die root;
        if (dwarf_diecu(entry, &root, NULL, NULL))
            index_scopes(index, &root, UINT64_MAX, 0);
        wl_ranges_sort(index->ranges);
    }
    const wl_range *range = wl_ranges_find(index->ranges, dwarf_dieoffset(entry));
    if (range)
        *scope = g_array_index(index->entries, Dwarf_Die, range->value);
    return range != NULL;
}

static bool type_of(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) != NULL;
}

static const char *modifier_suffix(int tag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(type_modifiers); i++)
        if (type_modifiers[i].tag == tag)
            return type_modifiers[i].suffix;
    return NULL;
}

static void append_name(wl_signatures *signatures, GString *text, Dwarf_Die entry);
static void append_parameters(wl_signatures *signatures, GString *text, Dwarf_Die *function);

/* `typedef struct { ... } point` gives the structure its only name. */
static bool names_its_target(Dwarf_Die *type)
{
    Dwarf_Die target;
    if (dwarf_tag(type) != DW_TAG_typedef || !type_of(type, &target) || dwarf_diename(&target))
        return false;
    return wl_tag_is_class(dwarf_tag(&target)) || dwarf_tag(&target) == DW_TAG_enumeration_type;
}

/* Appends the type of `owner`, then `suffix`, which holds the modifiers met on the way to it. */
static void append_type(wl_signatures *signatures, GString *text, Dwarf_Die *owner,
                        const char *suffix)
{
    Dwarf_Die type;
    if (--signatures->steps_left < 0 || !type_of(owner, &type)) {
        g_string_append_printf(text, "%s%s", signatures->steps_left < 0 ? "?" : "void", suffix);
        return;
    }
    wl_entry_follow(&type, DW_AT_signature);
    int tag = dwarf_tag(&type);
    const char *modifier = modifier_suffix(tag);
    if (modifier && !names_its_target(&type)) {
        /* A parameter's own const or volatile is not part of the signature. */
        bool is_dropped = !suffix[0] && (tag == DW_TAG_const_type || tag == DW_TAG_volatile_type);
        g_autofree char *longer = g_strconcat(is_dropped ? "" : modifier, suffix, NULL);
        append_type(signatures, text, &type, longer);
    } else if (tag == DW_TAG_subroutine_type) {
        append_type(signatures, text, &type, "");
        g_string_append_printf(text, " (%s)", suffix);
        append_parameters(signatures, text, &type);
    } else {
        append_name(signatures, text, type);
        g_string_append(text, suffix);
    }
}

static bool points_to_const(Dwarf_Die *this_parameter)
{
    Dwarf_Die type;
    return type_of(this_parameter, &type) && dwarf_peel_type(&type, &type) == 0 &&
           type_of(&type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
}

static void append_parameter_list(wl_signatures *signatures, GString *text, Dwarf_Die *parent)
{
    Dwarf_Die child;
    for (bool more = wl_entry_first_child(parent, &child); more; more = wl_entry_next(&child)) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_GNU_formal_parameter_pack && --signatures->steps_left > 0)
            append_parameter_list(signatures, text, &child);
        if ((tag != DW_TAG_formal_parameter && tag != DW_TAG_unspecified_parameters) ||
            dwarf_hasattr_integrate(&child, DW_AT_artificial))
            continue;
        if (text->str[text->len - 1] != '(')
            g_string_append(text, ", ");
        if (tag == DW_TAG_formal_parameter)
            append_type(signatures, text, &child, "");
        else
            g_string_append(text, "...");
    }
}

static bool is_const_method(Dwarf_Die *function)
{
    Dwarf_Die child;
    for (bool more = wl_entry_first_child(function, &child); more; more = wl_entry_next(&child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            return dwarf_hasattr_integrate(&child, DW_AT_artificial) && points_to_const(&child);
    }
    return false;
}

static void append_parameters(wl_signatures *signatures, GString *text, Dwarf_Die *function)
{
    g_string_append_c(text, '(');
    append_parameter_list(signatures, text, function);
    g_string_append(text, is_const_method(function) ? ") const" : ")");
}

static bool is_closure(Dwarf_Die *type)
{
    Dwarf_Die child;
    for (bool more = wl_entry_first_child(type, &child); more; more = wl_entry_next(&child)) {
        const char *name = dwarf_diename(&child);
        if (name && g_str_has_prefix(name, "operator()"))
            return true;
    }
    return false;
}

static void append_own_name(GString *text, Dwarf_Die *entry)
{
    const char *name = dwarf_diename(entry);
    for (size_t i = 0; name && i < G_N_ELEMENTS(type_spellings); i++)
        if (g_str_equal(name, type_spellings[i][0]))
            name = type_spellings[i][1];
    if (name)
        g_string_append(text, name);
    else if (dwarf_tag(entry) == DW_TAG_namespace)
        g_string_append(text, "(anonymous namespace)");
    else
        g_string_append(text, is_closure(entry) ? "{lambda}" : "{unnamed type}");
}

static void append_name(wl_signatures *signatures, GString *text, Dwarf_Die entry)
{
    bool is_function = dwarf_tag(&entry) == DW_TAG_subprogram;
    const char *mangled = is_function ? wl_entry_string(&entry, DW_AT_linkage_name) : NULL;
    if (mangled) {
        g_autofree char *name = wl_demangle(mangled);
        g_string_append(text, name);
        return;
    }
    entry = wl_entry_declaration(entry);
    Dwarf_Die scope;
    if (--signatures->steps_left > 0 && wl_signatures_scope(signatures, &entry, &scope)) {
        append_name(signatures, text, scope);
        g_string_append(text, "::");
    }
    append_own_name(text, &entry);
    /* An external function with no mangled name is main or extern "C". */
    if (is_function && !dwarf_hasattr(&entry, DW_AT_external))
        append_parameters(signatures, text, &entry);
}

char *wl_signature_of(wl_signatures *signatures, Dwarf_Die function)
{
    GString *text = g_string_new("");
    signatures->steps_left = MAX_STEPS;
    append_name(signatures, text, wl_entry_declaration(function));
    return g_string_free(text, FALSE);
}
