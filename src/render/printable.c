/* printable.c: spells out the characters that would command a terminal or reorder its text. */
#include "render/printable.h"

#include <string.h>

#include "render/width.h"

enum {
    TAB_WIDTH = 4
};

/* Unicode's Bidi_Control characters, and its line and paragraph separators. */
static bool moves_text(gunichar c)
{
    return c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

char *wl_printable_keeping(const char *text, const char *kept)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool is_control = c < 0x20 || (c >= 0x7f && c < 0xa0);
        if (moves_text(c))
            g_string_append_printf(out, "\\u%04x", c);
        else if (!is_control || strchr(kept, *at))
            g_string_append_unichar(out, c);
        else if (c == '\t')
            g_string_append_c(out, ' ');
        else
            g_string_append_printf(out, "\\x%02x", c);
    }
    return g_string_free(out, FALSE);
}

char *wl_printable(const char *text)
{
    return wl_printable_keeping(text, "");
}

char *wl_printable_code(const char *text)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_autofree char *safe = wl_printable_keeping(trimmed, "\t");
    GString *out = g_string_new(NULL);
    size_t column = 0;
    for (const char *at = safe; *at; at = g_utf8_next_char(at)) {
        if (*at == '\t') {
            do
                g_string_append_c(out, ' ');
            while (++column % TAB_WIDTH);
        } else {
            g_string_append_unichar(out, g_utf8_get_char(at));
            column += wl_char_width(at);
        }
    }
    return g_string_free(out, FALSE);
}
