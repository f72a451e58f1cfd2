/* shell.c: writes words as a line to type. */
#include "base/shell.h"

#include <glib.h>
#include <stdbool.h>

char *wl_shell_words(char *const *words)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=/.,:@%";
    GString *line = g_string_new(NULL);
    for (char *const *word = words; *word; word++) {
        bool is_plain = **word && strspn(*word, plain) == strlen(*word);
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word == words ? "" : " ", quoted);
    }
    return g_string_free(line, FALSE);
}
