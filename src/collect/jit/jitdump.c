/* jitdump.c: parses the records of a jitdump file. */
#include "collect/jit/jitdump.h"

#include <glib.h>

#define MAGIC 0x4a695444U
#define V8_PADDING 0xdeadbeefU
#define SAME_FILE_AS_BEFORE "\xff"

enum {
    HEADER_BYTES = 40,
    PREFIX_BYTES = 16,
    SMALLEST_LINE_BYTES = 17,
    LATEST_VERSION = 2,
    FLAG_ARCH_TIMESTAMP = 1,
    /* V8 adds the size of the ELF header that `perf inject` puts before each piece of code. */
    V8_LINE_SKEW = 64,
    V8_SPOILT_BYTES = 16,
};

wl_parse_status wl_jitdump_read_header(wl_cursor *file, wl_jitdump_header *header)
{
    wl_cursor fields = *file;
    uint32_t magic = wl_cursor_u32(&fields);
    uint32_t version = wl_cursor_u32(&fields);
    uint32_t size = wl_cursor_u32(&fields);
    wl_cursor_u32(&fields); /* ELF machine */
    header->line_skew = wl_cursor_u32(&fields) == V8_PADDING ? V8_LINE_SKEW : 0;
    wl_cursor_u32(&fields); /* pid */
    wl_cursor_u64(&fields); /* time */
    header->has_cycle_times = wl_cursor_u64(&fields) & FLAG_ARCH_TIMESTAMP;
    if (fields.failed)
        return WL_PARSE_PARTIAL;
    if (magic != MAGIC || version > LATEST_VERSION || size < HEADER_BYTES ||
        size > WL_JITDUMP_MOST_RECORD_BYTES)
        return WL_PARSE_LOST;
    if (size > file->left)
        return WL_PARSE_PARTIAL;
    wl_cursor_bytes(file, size);
    return WL_PARSE_OK;
}

static void skip_ids_and_vma(wl_cursor *fields)
{
    wl_cursor_bytes(fields, 2 * sizeof(uint32_t) + sizeof(uint64_t));
}

static void read_load(wl_cursor *fields, wl_jitdump_record *record)
{
    skip_ids_and_vma(fields);
    record->start = wl_cursor_u64(fields);
    record->size = wl_cursor_u64(fields);
    wl_cursor_u64(fields); /* index */
    record->name = wl_cursor_string(fields);
    if (fields->left >= record->size)
        record->body = wl_cursor_bytes(fields, record->size);
}

static void read_move(wl_cursor *fields, wl_jitdump_record *record)
{
    skip_ids_and_vma(fields);
    record->old_start = wl_cursor_u64(fields);
    record->start = wl_cursor_u64(fields);
    record->size = wl_cursor_u64(fields);
}

static void read_lines(wl_cursor *fields, wl_jitdump_record *record)
{
    record->start = wl_cursor_u64(fields);
    record->line_count = wl_cursor_u64(fields);
    if (record->line_count > fields->left / SMALLEST_LINE_BYTES)
        wl_cursor_fail(fields);
    record->body = wl_cursor_bytes(fields, fields->left);
}

wl_parse_status wl_jitdump_next(wl_cursor *file, wl_jitdump_record *record)
{
    wl_cursor prefix = *file;
    *record = (wl_jitdump_record){.kind = wl_cursor_u32(&prefix), .name = ""};
    uint32_t size = wl_cursor_u32(&prefix);
    record->time_ns = wl_cursor_u64(&prefix);
    if (prefix.failed)
        return WL_PARSE_PARTIAL;
    if (size < PREFIX_BYTES || size > WL_JITDUMP_MOST_RECORD_BYTES)
        return WL_PARSE_LOST;
    if (size > file->left)
        return WL_PARSE_PARTIAL;
    wl_cursor_bytes(file, size);
    wl_cursor fields = wl_cursor_over(prefix.at, size - PREFIX_BYTES);
    if (record->kind == WL_JITDUMP_LOAD)
        read_load(&fields, record);
    else if (record->kind == WL_JITDUMP_MOVE)
        read_move(&fields, record);
    else if (record->kind == WL_JITDUMP_LINES)
        read_lines(&fields, record);
    return fields.failed || record->size > UINT64_MAX - record->start ? WL_PARSE_BAD : WL_PARSE_OK;
}

/* Node 18 to 24 may write a name from memory that they have freed. Its length is right, but its
 * first bytes are the allocator's, NULs among them. */
static const char *read_v8_file(wl_cursor *body, const char *script)
{
    wl_cursor ahead = *body;
    const char *file = wl_cursor_string(&ahead);
    if (strcmp(file, SAME_FILE_AS_BEFORE) != 0) {
        size_t spoilt = strnlen(script, V8_SPOILT_BYTES);
        wl_cursor tail = *body;
        wl_cursor_bytes(&tail, spoilt);
        if (strcmp(wl_cursor_string(&tail), script + spoilt) == 0) {
            *body = tail;
            return script;
        }
        if (strlen(file) < strlen("node:") || !g_utf8_validate(file, -1, NULL))
            wl_cursor_fail(&ahead);
    }
    *body = ahead;
    return file;
}

bool wl_jitdump_next_line(wl_cursor *body, const char *v8_script, wl_jitdump_line *line)
{
    line->address = wl_cursor_u64(body);
    line->line = wl_cursor_u32(body);
    wl_cursor_u32(body); /* discriminator */
    const char *file = v8_script ? read_v8_file(body, v8_script) : wl_cursor_string(body);
    if (strcmp(file, SAME_FILE_AS_BEFORE) != 0)
        line->file = file;
    return !body->failed && line->file;
}
