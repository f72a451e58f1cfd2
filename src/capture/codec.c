/* codec.c: records to bytes and back, driven by one table of layouts.
 *
 *   type (varint) | size (varint) | fields, in the order of the layout
 *
 * A reader skips types and trailing fields that it does not know, and reads fields that an older
 * writer left off as zero, unknown or empty. So a layout may grow at its end, and only there. */
#include "capture/codec.h"

#include <stddef.h>

typedef enum {
    FIELD_NONE,
    FIELD_UINT,     /* varint */
    FIELD_OPTIONAL, /* varint of the value plus one; 0 is WL_UNKNOWN */
    FIELD_TIME,     /* zigzag varint of the step from the last time of this type of record */
    FIELD_STRING,   /* bytes, then NUL */
    FIELD_BYTES,    /* varint size, then bytes */
    FIELD_LIST,     /* varint count, then varints; at most one a record */
} field_kind;

typedef struct {
    uint8_t kind;
    uint8_t offset;
} field;

enum {
    MAX_FIELDS = 15,
    MAX_VARINT_BYTES = 10,
};

/* clang-format off */
#define UINT(member) {FIELD_UINT, offsetof(wl_record, member)}
#define OPTIONAL(member) {FIELD_OPTIONAL, offsetof(wl_record, member)}
#define TIME(member) {FIELD_TIME, offsetof(wl_record, member)}
#define STRING(member) {FIELD_STRING, offsetof(wl_record, member)}
#define BYTES(member) {FIELD_BYTES, offsetof(wl_record, member)}
#define LIST(member) {FIELD_LIST, offsetof(wl_record, member)}
/* clang-format on */

static const field layouts[WL_RECORD_TYPE_END][MAX_FIELDS + 1] = {
    [WL_RECORD_PROPERTY] = {STRING(property.key), STRING(property.value)},
    [WL_RECORD_STAT] = {STRING(stat.key), UINT(stat.value)},
    [WL_RECORD_NOTE] = {UINT(note.level), STRING(note.code), STRING(note.text)},
    [WL_RECORD_CLOCK] = {UINT(clock.monotonic_ns), UINT(clock.boot_ns), UINT(clock.wall_ns)},
    [WL_RECORD_START] = {UINT(instant.time_ns)},
    [WL_RECORD_END] = {UINT(instant.time_ns)},
    [WL_RECORD_LABEL] = {STRING(text.text)},
    [WL_RECORD_PROCESS] = {UINT(process.id), OPTIONAL(process.pid), STRING(process.name),
                           UINT(process.is_bystander)},
    [WL_RECORD_THREAD] = {UINT(thread.id), UINT(thread.process), OPTIONAL(thread.tid),
                          STRING(thread.name)},
    [WL_RECORD_MODULE] = {UINT(module.kind), STRING(module.path), STRING(module.build_id),
                          UINT(module.size_bytes), UINT(module.modified_ns)},
    [WL_RECORD_FRAME] = {UINT(frame.module), UINT(frame.offset)},
    [WL_RECORD_STACK] = {UINT(stack.parent), LIST(stack.frames)},
    [WL_RECORD_SAMPLE] = {TIME(sample.time_ns), UINT(sample.thread), UINT(sample.cpu),
                          UINT(sample.stack), UINT(sample.cpu_ns), UINT(sample.event),
                          UINT(sample.period)},
    [WL_RECORD_CPU_TIME] = {TIME(cpu_time.time_ns), UINT(cpu_time.duration_ns),
                            UINT(cpu_time.thread), OPTIONAL(cpu_time.cpu), UINT(cpu_time.stack),
                            UINT(cpu_time.cpu_ns)},
    [WL_RECORD_FILE] = {STRING(text.text)},
    [WL_RECORD_FUNCTION] = {STRING(function.name), UINT(function.is_placeholder),
                            UINT(function.file), UINT(function.line)},
    [WL_RECORD_NAMES] = {UINT(names.frame), LIST(names.chain)},
    [WL_RECORD_SOURCE] = {UINT(source.file), UINT(source.first_line),
                          UINT(source.is_newer_than_binary), STRING(source.text),
                          UINT(source.module)},
    [WL_RECORD_CODE] = {UINT(code.module), UINT(code.offset), UINT(code.address),
                        UINT(code.elf_machine), BYTES(code.bytes), LIST(code.lines)},
    [WL_RECORD_SYMBOL] = {UINT(symbol.module), UINT(symbol.address), STRING(symbol.name)},
    [WL_RECORD_TRACK] = {UINT(track.kind), STRING(track.name), OPTIONAL(track.cpu),
                         STRING(track.origin), STRING(track.role)},
    [WL_RECORD_SPAN] = {TIME(span.time_ns), UINT(span.duration_ns), UINT(span.track),
                        UINT(span.state), OPTIONAL(span.number), OPTIONAL(span.amount),
                        OPTIONAL(span.entries)},
    [WL_RECORD_WAKEUP] = {TIME(wakeup.time_ns), UINT(wakeup.duration_ns), UINT(wakeup.cpu),
                          UINT(wakeup.cause), UINT(wakeup.source), UINT(wakeup.thread),
                          UINT(wakeup.stack), UINT(wakeup.firings), UINT(wakeup.wakeups),
                          UINT(wakeup.cost_ns)},
    [WL_RECORD_METHOD] = {STRING(method.name), STRING(method.class_name), STRING(method.file),
                          UINT(method.line)},
    [WL_RECORD_JIT_NAMES] = {UINT(jit_names.frame), UINT(jit_names.kind), LIST(jit_names.chain)},
    [WL_RECORD_SEARCH_PATH] = {UINT(search_path.module), STRING(search_path.path)},
};

static size_t format_varint(uint64_t value, char *digits)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        digits[length++] = (char)(value | 0x80);
    digits[length++] = (char)value;
    return length;
}

static void put_varint(GString *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(bytes, (char)(value | 0x80));
    g_string_append_c(bytes, (char)value);
}

static void put_list(GString *bytes, const wl_list *list)
{
    size_t end = bytes->len;
    g_string_set_size(bytes, end + (list->count + 1) * MAX_VARINT_BYTES);
    end += format_varint(list->count, bytes->str + end);
    for (size_t i = 0; i < list->count; i++)
        end += format_varint(list->items[i], bytes->str + end);
    g_string_truncate(bytes, end);
}

static void encode_field(field_kind kind, const void *value, uint64_t *last_time_ns, GString *bytes)
{
    const uint64_t *number = value;
    const char *const *string = value;
    const wl_bytes *blob = value;
    const wl_list *list = value;
    switch (kind) {
    case FIELD_UINT:
    case FIELD_OPTIONAL:
        put_varint(bytes, *number + (kind == FIELD_OPTIONAL));
        break;
    case FIELD_TIME: {
        uint64_t step = *number - *last_time_ns;
        put_varint(bytes, (step << 1) ^ -(step >> 63));
        *last_time_ns = *number;
        break;
    }
    case FIELD_STRING:
        g_string_append_len(bytes, *string, (gssize)strlen(*string) + 1);
        break;
    case FIELD_BYTES:
        put_varint(bytes, blob->size);
        g_string_append_len(bytes, (const char *)blob->data, (gssize)blob->size);
        break;
    case FIELD_LIST:
        put_list(bytes, list);
        break;
    case FIELD_NONE:
        g_assert_not_reached();
    }
}

void wl_encode(wl_encoder *encoder, const wl_record *record, GString *bytes)
{
    put_varint(bytes, record->type);
    size_t start = bytes->len;
    for (const field *next = layouts[record->type]; next->kind; next++)
        encode_field(next->kind, (const char *)record + next->offset,
                     &encoder->last_time_ns[record->type], bytes);
    char size[MAX_VARINT_BYTES];
    size_t size_length = format_varint(bytes->len - start, size);
    g_string_insert_len(bytes, (gssize)start, size, (gssize)size_length);
}

static wl_list decode_list(wl_cursor *fields, uint64_t count, GArray *storage)
{
    if (count > fields->left) {
        wl_cursor_fail(fields);
        return (wl_list){0};
    }
    if (count > storage->len)
        g_array_set_size(storage, (guint)count);
    uint32_t *items = (uint32_t *)storage->data;
    for (size_t i = 0; i < count; i++) {
        uint64_t item = wl_cursor_varint(fields);
        if (item > UINT32_MAX)
            wl_cursor_fail(fields);
        items[i] = (uint32_t)item;
    }
    return (wl_list){items, count};
}

static void decode_field(field_kind kind, wl_cursor *fields, void *value, uint64_t *last_time_ns,
                         GArray *list_storage)
{
    if (kind == FIELD_STRING) {
        *(const char **)value = fields->left ? wl_cursor_string(fields) : "";
        return;
    }
    uint64_t number = fields->left ? wl_cursor_varint(fields) : 0;
    if (kind == FIELD_BYTES)
        *(wl_bytes *)value = wl_cursor_bytes(fields, number);
    else if (kind == FIELD_LIST)
        *(wl_list *)value = decode_list(fields, number, list_storage);
    else if (kind == FIELD_TIME)
        *(uint64_t *)value = *last_time_ns += (number >> 1) ^ -(number & 1);
    else
        *(uint64_t *)value = number - (kind == FIELD_OPTIONAL);
}

bool wl_decode_all(wl_bytes bytes, wl_sink sink)
{
    g_autoptr(GArray) list_storage = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    wl_encoder mirror = {0};
    wl_cursor records = wl_cursor_over(bytes.data, bytes.size);
    while (records.left > 0) {
        uint64_t type = wl_cursor_varint(&records);
        wl_bytes body = wl_cursor_bytes(&records, wl_cursor_varint(&records));
        if (records.failed)
            return false;
        if (type >= WL_RECORD_TYPE_END || !layouts[type][0].kind)
            continue;
        wl_record record;
        record.type = (wl_record_type)type;
        wl_cursor fields = wl_cursor_over(body.data, body.size);
        for (const field *next = layouts[type]; next->kind; next++)
            decode_field(next->kind, &fields, (char *)&record + next->offset,
                         &mirror.last_time_ns[type], list_storage);
        if (fields.failed || !sink.put(sink.context, &record))
            return false;
    }
    return true;
}
