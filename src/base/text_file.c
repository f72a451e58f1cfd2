/* text_file.c: reads a small text file that a person wrote. */
#include "base/text_file.h"

#include <errno.h>
#include <stdio.h>

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MOST_BYTES = 1 << 20
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

char *wl_read_text_file(const char *path, const char *what, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "re");
    g_autofree char *bytes = g_malloc0(MOST_BYTES + 2);
    size_t size = file ? fread(bytes, 1, MOST_BYTES + 1, file) : 0;
    if (!file || ferror(file)) {
        wl_fail(error, WL_ERROR_IO, "cannot read the %s %s: %s; check its path", what, path,
                g_strerror(errno));
        return NULL;
    }
    if (size > MOST_BYTES || !g_utf8_validate_len(bytes, size, NULL)) {
        wl_fail(error, WL_ERROR_FORMAT, "the %s %s is %s", what, path,
                size > MOST_BYTES ? "larger than the limit of 1 MB; check that it is the right file"
                                  : "not UTF-8 text; save it as UTF-8");
        return NULL;
    }
    GString *text = g_string_sized_new(size);
    for (const char *at =
             bytes + (g_str_has_prefix(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
         *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(text, *at == '\r' ? '\n' : *at);
    /* Values pasted from a web page or a data sheet bring no-break spaces with them. */
    g_string_replace(text, "\u00a0", " ", 0);
    g_string_replace(text, "\u202f", " ", 0);
    return g_string_free(text, FALSE);
}

char *wl_bare_value(const char *written)
{
    g_autofree char *value = g_strstrip(g_strndup(written, strcspn(written, "#")));
    size_t length = strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    return is_quoted ? g_strndup(value + 1, length - 2) : g_steal_pointer(&value);
}
