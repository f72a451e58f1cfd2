/* lines.c: reads a text file line by line. GLib's own reader would hold a line of any length. */
#include "import/lines.h"

#include <unistd.h>

#include "import/importer.h"

#define UTF8_MARK "\xef\xbb\xbf"

enum {
    CHUNK_BYTES = 64 << 10,
    LINE_BYTES = 4096,
};

struct wl_lines {
    GIOChannel *channel;
    uint64_t number;
    char separator;
    bool lacks_line_end;
    gsize at, end;
    char chunk[CHUNK_BYTES];
    char line[LINE_BYTES];
};

static bool is_utf16(wl_bytes head)
{
    return wl_bytes_start_with(head, "\xff\xfe") || wl_bytes_start_with(head, "\xfe\xff");
}

static char *after_mark(char *text)
{
    return g_str_has_prefix(text, UTF8_MARK) ? text + strlen(UTF8_MARK) : text;
}

char *wl_head_as_text(wl_bytes head)
{
    const char *bytes = (const char *)head.data;
    gsize used = 0; /* asking for it allows a character to be cut off at the end */
    g_autofree char *text =
        is_utf16(head) ? g_convert(bytes, (gssize)head.size, "UTF-8", "UTF-16", &used, NULL, NULL)
                       : g_strndup(bytes, head.size);
    return g_strdup(text ? after_mark(text) : "");
}

wl_lines *wl_lines_new(int fd)
{
    wl_lines *lines = g_new0(wl_lines, 1);
    ssize_t size = pread(fd, lines->chunk, CHUNK_BYTES, 0);
    wl_bytes head = {(const uint8_t *)lines->chunk, (size_t)MAX(size, 0)};
    bool has_only_cr = !memchr(head.data, '\n', head.size) && memchr(head.data, '\r', head.size);
    lines->separator = has_only_cr ? '\r' : '\n';
    lines->channel = g_io_channel_unix_new(fd);
    g_io_channel_set_encoding(lines->channel, is_utf16(head) ? "UTF-16" : NULL, NULL);
    g_io_channel_set_buffer_size(lines->channel, CHUNK_BYTES);
    return lines;
}

void wl_lines_free(wl_lines *lines)
{
    g_io_channel_unref(lines->channel);
    g_free(lines);
}

static bool has_more(wl_lines *lines, GError **error)
{
    if (lines->at < lines->end)
        return true;
    lines->at = lines->end = 0;
    g_io_channel_read_chars(lines->channel, lines->chunk, CHUNK_BYTES, &lines->end, error);
    return lines->end > 0;
}

char *wl_lines_next(wl_lines *lines, GError **error)
{
    if (!has_more(lines, error))
        return NULL;
    size_t length = 0;
    const char *line_end = NULL;
    do {
        const char *start = lines->chunk + lines->at;
        line_end = memchr(start, lines->separator, lines->end - lines->at);
        size_t size = line_end ? (size_t)(line_end - start) : lines->end - lines->at;
        size_t kept = MIN(size, LINE_BYTES - 1 - length);
        memcpy(lines->line + length, start, kept);
        length += kept;
        lines->at += size + (line_end != NULL);
    } while (!line_end && has_more(lines, NULL));
    /* A crash can leave zeros in a file. They must not pass for a blank line or a shorter one. */
    for (char *zero; (zero = memchr(lines->line, '\0', length));)
        *zero = '?';
    lines->line[length] = '\0';
    lines->lacks_line_end = !line_end;
    lines->number++;
    char *line = after_mark(g_strchomp(lines->line));
    return line + strspn(line, " \t\r");
}

uint64_t wl_lines_number(const wl_lines *lines)
{
    return lines->number;
}

bool wl_lines_lacks_line_end(const wl_lines *lines)
{
    return lines->lacks_line_end;
}
