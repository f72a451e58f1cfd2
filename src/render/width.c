/* width.c: fits text to terminal columns. */
#include "render/width.h"

#include <string.h>

size_t wl_char_width(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(c))
        return 0;
    return g_unichar_iswide(c) ? 2 : 1;
}

size_t wl_text_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        width += wl_char_width(at);
    return width;
}

/* Where the longest start that fits ends. */
static const char *head_end(const char *at, size_t width)
{
    for (; *at && wl_char_width(at) <= width; at = g_utf8_next_char(at))
        width -= wl_char_width(at);
    return at;
}

/* Where the longest end that fits starts. */
static const char *tail_start(const char *at, size_t width)
{
    size_t left = wl_text_width(at);
    for (; *at && (left > width || wl_char_width(at) == 0); at = g_utf8_next_char(at))
        left -= wl_char_width(at);
    return at;
}

static char *cut(const char *text, size_t width, const char *ellipsis, size_t head_pct)
{
    if (wl_text_width(text) <= width)
        return g_strdup(text);
    if (width < wl_text_width(ellipsis))
        ellipsis = "";
    size_t room = width - wl_text_width(ellipsis);
    size_t head = room * head_pct / 100;
    return g_strdup_printf("%.*s%s%s", (int)(head_end(text, head) - text), text, ellipsis,
                           tail_start(text, room - head));
}

char *wl_cut_end(const char *text, size_t width, const char *ellipsis)
{
    return cut(text, width, ellipsis, 100);
}

char *wl_cut_start(const char *text, size_t width, const char *ellipsis)
{
    return cut(text, width, ellipsis, 0);
}

char *wl_cut_middle(const char *text, size_t width, const char *ellipsis)
{
    return cut(text, width, ellipsis, 35);
}

static const char *line_end(const char *text, size_t width)
{
    const char *end = head_end(text, width ? width : G_MAXSIZE);
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    if (newline)
        return newline;
    if (*end == '\0' || *end == '\n')
        return end;
    for (const char *space = end; space > text; space--)
        if (*space == ' ')
            return space;
    return end > text ? end : g_utf8_next_char(text);
}

GPtrArray *wl_wrap(const char *text, size_t width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    do {
        const char *end = line_end(text, width);
        g_ptr_array_add(lines, g_strchomp(g_strndup(text, (size_t)(end - text))));
        text = end + (*end == '\n' ? 1 : strspn(end, " "));
    } while (*text);
    return lines;
}
