/* unit.c: indexes the functions and inlined calls of one compilation unit in a single walk. */
#include "symbols/dwarf/unit.h"

#include "symbols/ranges.h"

typedef struct {
    wl_unit *unit;
    bool classes_hold_code; /* never in C, where most entries are members of structures */
} unit_walk;

/* Linkers leave dropped code at 0, at 1 (where 0 would end a list), or at -1 or -2. */
static bool is_live(uint64_t start, uint64_t end)
{
    return start > 1 && start < end;
}

uint64_t wl_add_live_ranges(GArray *ranges, Dwarf_Die *entry, uint32_t value)
{
    uint64_t first = 0;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
        if (!is_live(start, end))
            continue;
        wl_ranges_add(ranges, start, end, value);
        if (!first)
            first = start;
    }
    return first;
}

static void note_if_discarded(wl_unit *unit, Dwarf_Die *function)
{
    uint64_t reach = 0;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
        if (start <= 1)
            reach = MAX(reach, end);
    if (reach)
        g_array_append_val(unit->discarded, *function);
    unit->discarded_end = MAX(unit->discarded_end, reach);
}

/* Returns the new scope, or WL_NO_SCOPE if the entry has no code. */
static uint32_t add_scope(wl_unit *unit, Dwarf_Die *entry, uint32_t caller)
{
    uint32_t number = unit->scopes->len;
    uint64_t address = wl_add_live_ranges(unit->ranges, entry, number);
    if (!address) {
        if (caller == WL_NO_SCOPE)
            note_if_discarded(unit, entry);
        return WL_NO_SCOPE;
    }
    wl_scope scope = {.entry = *entry, .caller = caller};
    g_array_append_val(unit->scopes, scope);
    if (caller == WL_NO_SCOPE)
        g_hash_table_insert(unit->copies, wl_entry_declaration(*entry).addr,
                            GSIZE_TO_POINTER(address));
    return number;
}

static void walk_children(const unit_walk *walk, Dwarf_Die *parent, uint32_t scope, int depth);

static void walk_entry(const unit_walk *walk, Dwarf_Die *entry, uint32_t scope, int depth)
{
    int tag = dwarf_tag(entry);
    switch (tag) {
    case DW_TAG_subprogram:
        /* Even one with no code may hold a lambda or a nested function that has some. */
        walk_children(walk, entry, add_scope(walk->unit, entry, WL_NO_SCOPE), depth);
        break;
    case DW_TAG_inlined_subroutine:
        /* Calls inside a dropped function keep their offsets from 0, which look like addresses. */
        if (scope != WL_NO_SCOPE) {
            uint32_t inlined = add_scope(walk->unit, entry, scope);
            walk_children(walk, entry, inlined == WL_NO_SCOPE ? scope : inlined, depth);
        }
        break;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
        walk_children(walk, entry, scope, depth);
        break;
    default:
        if (walk->classes_hold_code && (wl_tag_is_class(tag) || tag == DW_TAG_enumeration_type))
            walk_children(walk, entry, WL_NO_SCOPE, depth);
    }
}

static void walk_children(const unit_walk *walk, Dwarf_Die *parent, uint32_t scope, int depth)
{
    if (depth > WL_DWARF_MAX_DEPTH)
        return;
    Dwarf_Die child;
    for (bool more = wl_entry_first_child(parent, &child); more; more = wl_entry_next(&child)) {
        walk_entry(walk, &child, scope, depth + 1);
    }
}

/* libdw looks for a .dwo file beside the binary and in the folder that the compiler ran in, and
 * checks its id. */
static Dwarf_Die find_tree(wl_binary_context *context, Dwarf_Die root)
{
    uint8_t type = 0;
    Dwarf_Die split = {0};
    if (dwarf_cu_info(root.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
        type != DW_UT_skeleton)
        return root;
    if (split.addr)
        return split;
    const char *name = wl_entry_string(&root, DW_AT_dwo_name);
    if (!name)
        name = wl_entry_string(&root, DW_AT_GNU_dwo_name);
    const char *folder = wl_entry_string(&root, DW_AT_comp_dir);
    g_autofree char *path =
        name && folder && name[0] != '/' ? g_build_filename(folder, name, NULL) : g_strdup(name);
    wl_context_problem(context, "dwo-missing",
                       "%s keeps its debug information in %s, which is missing or from another "
                       "build, so inlined functions are not shown; restore that file or rebuild",
                       context->path, path ? path : "a .dwo file");
    return root;
}

wl_unit *wl_unit_new(wl_binary_context *context, Dwarf_Die root)
{
    wl_unit *unit = g_new0(wl_unit, 1);
    unit->root = root;
    unit->tree = find_tree(context, root);
    unit->scopes = g_array_new(FALSE, FALSE, sizeof(wl_scope));
    unit->ranges = wl_ranges_new();
    unit->copies = g_hash_table_new(NULL, NULL);
    unit->discarded = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    unit_walk walk = {unit, !wl_language_is_c(dwarf_srclang(&unit->tree))};
    walk_children(&walk, &unit->tree, WL_NO_SCOPE, 0);
    wl_ranges_sort(unit->ranges);
    return unit;
}

void wl_unit_free(wl_unit *unit)
{
    g_array_unref(unit->scopes);
    g_array_unref(unit->ranges);
    g_hash_table_unref(unit->copies);
    g_array_unref(unit->discarded);
    g_free(unit);
}

wl_scope *wl_unit_scope_at(const wl_unit *unit, uint64_t address)
{
    const wl_range *range = wl_ranges_find(unit->ranges, address);
    return range ? &g_array_index(unit->scopes, wl_scope, range->value) : NULL;
}

wl_scope *wl_unit_caller(const wl_unit *unit, const wl_scope *scope)
{
    return scope->caller == WL_NO_SCOPE ? NULL
                                        : &g_array_index(unit->scopes, wl_scope, scope->caller);
}
