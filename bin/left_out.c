/* left_out.c: stands in for what a static program cannot have, because it loads libraries. */
#include <pwd.h>

#include "analysis/disassembler.h"
#include "base/error.h"
#include "symbols/debuginfod.h"

char *wl_debuginfod_fetch(wl_binary_context *context, const char *build_id G_GNUC_UNUSED)
{
    wl_context_problem(context, "debuginfod-unavailable",
                       "wattline-collect has no debuginfod client; give --debuginfod to "
                       "'wattline report' instead");
    return NULL;
}

wl_disassembler *wl_disassembler_new(uint16_t elf_machine G_GNUC_UNUSED, GError **error)
{
    wl_fail(error, WL_ERROR_UNSUPPORTED, "wattline-collect has no disassembler; use wattline");
    return NULL;
}

void wl_disassembler_free(wl_disassembler *disassembler G_GNUC_UNUSED)
{
}

wl_instruction wl_disassemble(wl_disassembler *disassembler G_GNUC_UNUSED,
                              wl_bytes code G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED)
{
    g_assert_not_reached();
}

/* The linker sends dlopen here: libtraceevent brings its plug-in loader, which is never used. */
void *refuse_library(const char *file, int mode) __asm__("__wrap_dlopen");

void *refuse_library(const char *file G_GNUC_UNUSED, int mode G_GNUC_UNUSED)
{
    return NULL;
}

/* GLib looks the user up when HOME is not set. glibc would load the device's NSS modules for that,
 * which crashes unless they are of the glibc that was linked. So no user is ever found. */

struct passwd *getpwuid(uid_t uid G_GNUC_UNUSED)
{
    return NULL;
}

/* NOLINTBEGIN(readability-non-const-parameter): these are glibc's signatures */
int getpwuid_r(uid_t uid G_GNUC_UNUSED, struct passwd *resultbuf G_GNUC_UNUSED,
               char *buffer G_GNUC_UNUSED, size_t buflen G_GNUC_UNUSED, struct passwd **result)
{
    *result = NULL;
    return 0;
}

int getpwnam_r(const char *name G_GNUC_UNUSED, struct passwd *resultbuf G_GNUC_UNUSED,
               char *buffer G_GNUC_UNUSED, size_t buflen G_GNUC_UNUSED, struct passwd **result)
{
    *result = NULL;
    return 0;
}
/* NOLINTEND(readability-non-const-parameter) */
