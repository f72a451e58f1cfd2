/* demangle.c: turns a linker's name for a function into the one that its author knows. */
#include "symbols/demangle.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares its own, which clashes with glibc's */
#include <libiberty/demangle.h>

/* What GCC and LLVM append to a part or a specialised copy of a function, often with ".N" after. */
static const char *const clone_suffixes[] = {
    ".cold",       ".isra",   ".part",        ".constprop", ".lto_priv", ".clone",  ".llvm",
    ".localalias", ".__uniq", ".specialized", ".__part",    ".argprom",  ".cfi_jt",
};

static size_t length_without_number(const char *name, size_t length)
{
    size_t end = length;
    while (end > 0 && g_ascii_isdigit(name[end - 1]))
        end--;
    return end > 0 && end < length && name[end - 1] == '.' ? end - 1 : length;
}

static bool drop_clone_suffix(char *name)
{
    size_t length = length_without_number(name, strlen(name));
    for (size_t i = 0; i < G_N_ELEMENTS(clone_suffixes); i++) {
        size_t suffix = strlen(clone_suffixes[i]);
        if (length > suffix && memcmp(name + length - suffix, clone_suffixes[i], suffix) == 0) {
            name[length - suffix] = '\0';
            return true;
        }
    }
    return false;
}

char *wl_demangle(const char *symbol)
{
    /* Go has '@' inside names that hold a module path; a version never has a '/' before it. */
    size_t length = strcspn(symbol, "@/");
    g_autofree char *name =
        length && symbol[length] == '@' ? g_strndup(symbol, length) : g_strdup(symbol);
    while (drop_clone_suffix(name))
        continue;
    if (!g_str_has_prefix(name, "_Z") && !g_str_has_prefix(name, "_R"))
        return g_steal_pointer(&name);
    /* Rust goes first, because its legacy names are also valid C++ names. */
    char *plain = rust_demangle(name, DMGL_NO_OPTS);
    if (!plain)
        plain = cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI);
    return plain ? plain : g_steal_pointer(&name);
}
