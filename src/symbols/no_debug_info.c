/* no_debug_info.c: stands in for dwarf/ in wattline-collect, whose results get their lines and
 * inline chains on the host. */
#include "symbols/debug_info.h"

const char wl_names_source[] = "symbols";

wl_debug_info *wl_debug_info_new(wl_binary_context *context G_GNUC_UNUSED,
                                 wl_symbol_table *symbols G_GNUC_UNUSED,
                                 const wl_elf_file *file G_GNUC_UNUSED,
                                 const char *path G_GNUC_UNUSED)
{
    return NULL;
}

void wl_debug_info_free(wl_debug_info *info G_GNUC_UNUSED)
{
}

void wl_debug_info_locate(wl_debug_info *info G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED,
                          GArray *chain G_GNUC_UNUSED)
{
}

void wl_debug_info_lines(wl_debug_info *info G_GNUC_UNUSED, wl_code_range range G_GNUC_UNUSED,
                         GArray *lines G_GNUC_UNUSED)
{
}
