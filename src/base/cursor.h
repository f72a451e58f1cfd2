/* cursor.h: bounds-checked reading of untrusted bytes.
 *
 * A read past the end returns zero or NULL and sets `failed`, which stays set, so a parser reads a
 * whole record and checks once. Fixed-width integers are in the host's order, little-endian on
 * every supported machine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} wl_bytes;

typedef struct {
    const uint8_t *at;
    size_t left;
    bool failed;
} wl_cursor;

static inline wl_cursor wl_cursor_over(const void *data, size_t size)
{
    return (wl_cursor){.at = data, .left = size};
}

static inline void wl_cursor_fail(wl_cursor *cursor)
{
    cursor->failed = true;
    cursor->left = 0;
}

/* Borrows the next `size` bytes; they are empty if there are not that many. */
static inline wl_bytes wl_cursor_bytes(wl_cursor *cursor, uint64_t size)
{
    if (size > cursor->left)
        wl_cursor_fail(cursor);
    if (cursor->failed || size == 0)
        return (wl_bytes){0};
    wl_bytes bytes = {cursor->at, size};
    cursor->at += size;
    cursor->left -= size;
    return bytes;
}

static inline uint64_t wl_cursor_uint(wl_cursor *cursor, size_t width)
{
    uint64_t value = 0;
    wl_bytes bytes = wl_cursor_bytes(cursor, width);
    if (bytes.data)
        memcpy(&value, bytes.data, width);
    return value;
}

static inline uint8_t wl_cursor_u8(wl_cursor *cursor)
{
    return (uint8_t)wl_cursor_uint(cursor, 1);
}

static inline uint16_t wl_cursor_u16(wl_cursor *cursor)
{
    return (uint16_t)wl_cursor_uint(cursor, 2);
}

static inline uint32_t wl_cursor_u32(wl_cursor *cursor)
{
    return (uint32_t)wl_cursor_uint(cursor, 4);
}

static inline uint64_t wl_cursor_u64(wl_cursor *cursor)
{
    return wl_cursor_uint(cursor, 8);
}

/* Unsigned LEB128. */
static inline uint64_t wl_cursor_varint(wl_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->left > 0; shift += 7) {
        uint8_t byte = *cursor->at++;
        cursor->left--;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    wl_cursor_fail(cursor);
    return 0;
}

/* Borrows a string that ends in NUL; gives "" if no NUL comes before the end. */
static inline const char *wl_cursor_string(wl_cursor *cursor)
{
    const uint8_t *end = cursor->left ? memchr(cursor->at, 0, cursor->left) : NULL;
    if (!end) {
        wl_cursor_fail(cursor);
        return "";
    }
    const char *text = (const char *)cursor->at;
    wl_cursor_bytes(cursor, (size_t)(end - cursor->at) + 1);
    return text;
}
