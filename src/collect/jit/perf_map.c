/* perf_map.c: parses the lines of a perf map. */
#include "collect/jit/perf_map.h"

#include <glib.h>

static char peek(wl_cursor line)
{
    return (char)wl_cursor_u8(&line);
}

static bool skip_blanks(wl_cursor *line)
{
    size_t before = line->left;
    while (peek(*line) == ' ' || peek(*line) == '\t')
        wl_cursor_u8(line);
    return line->left < before;
}

/* The JVM writes "0x" before its numbers; most others do not. */
static uint64_t read_hex_field(wl_cursor *line)
{
    wl_cursor past_prefix = *line;
    bool has_leading_zero = wl_cursor_u8(&past_prefix) == '0';
    if (has_leading_zero && wl_cursor_u8(&past_prefix) == 'x')
        *line = past_prefix;
    uint64_t value = 0;
    size_t before = line->left;
    while (g_ascii_isxdigit(peek(*line)) && value <= UINT64_MAX >> 4)
        value = value << 4 | (uint64_t)g_ascii_xdigit_value((char)wl_cursor_u8(line));
    if (line->left == before || !skip_blanks(line))
        wl_cursor_fail(line);
    return value;
}

wl_parse_status wl_perf_map_next(wl_cursor *text, wl_perf_map_entry *entry)
{
    size_t reach = MIN(text->left, WL_PERF_MAP_MOST_LINE_BYTES);
    const uint8_t *end = reach ? memchr(text->at, '\n', reach) : NULL;
    if (!end)
        return reach < WL_PERF_MAP_MOST_LINE_BYTES ? WL_PARSE_PARTIAL : WL_PARSE_LOST;
    wl_bytes bytes = wl_cursor_bytes(text, (size_t)(end - text->at));
    wl_cursor_u8(text);
    wl_cursor line = wl_cursor_over(bytes.data, bytes.size - (bytes.size && end[-1] == '\r'));
    while (line.left && peek(line) == '\0')
        wl_cursor_u8(&line); /* a hole, left when a second writer opened the file */
    skip_blanks(&line);
    entry->start = read_hex_field(&line);
    entry->size = read_hex_field(&line);
    entry->name = wl_cursor_bytes(&line, line.left);
    return entry->name.size && entry->size <= UINT64_MAX - entry->start ? WL_PARSE_OK
                                                                        : WL_PARSE_BAD;
}
