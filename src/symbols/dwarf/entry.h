/* entry.h: small questions about one debugging information entry. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

/* Bounds recursion and chains of references, which a damaged file can make endless. */
#define WL_DWARF_MAX_DEPTH 512
#define WL_DWARF_MAX_LINKS 16

/* These look through DW_AT_abstract_origin and DW_AT_specification, and give NULL or 0 if the
 * attribute is absent. */
static inline const char *wl_entry_string(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static inline uint32_t wl_entry_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &value);
    return (uint32_t)value;
}

/* Moves `entry` to the one that its own attribute refers to, if it has that attribute. */
static inline bool wl_entry_follow(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (!dwarf_formref_die(dwarf_attr(entry, name, &attribute), &target))
        return false;
    *entry = target;
    return true;
}

/* The entry that first declared what `entry` defines or copies; it sits in the right scope. */
static inline Dwarf_Die wl_entry_declaration(Dwarf_Die entry)
{
    for (int i = 0; i < WL_DWARF_MAX_LINKS; i++)
        if (!wl_entry_follow(&entry, DW_AT_abstract_origin) &&
            !wl_entry_follow(&entry, DW_AT_specification))
            break;
    return entry;
}

static inline bool wl_tag_is_class(int tag)
{
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static inline bool wl_language_is_c(int language)
{
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11;
}

static inline bool wl_entry_first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
    return dwarf_child(parent, child) == 0;
}

static inline bool wl_entry_next(Dwarf_Die *entry)
{
    return dwarf_siblingof(entry, entry) == 0;
}
