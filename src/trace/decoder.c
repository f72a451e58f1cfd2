/* decoder.c: reads a tracepoint's binary record, by the layout that its kernel gave. */
#include "trace/decoder.h"

enum {
    FLAG_HARD_INTERRUPT = 0x08,
    FLAG_SOFT_INTERRUPT = 0x10,
};

bool wl_trace_decoder_init(wl_trace_decoder *decoder, const wl_tracepoint *point,
                           struct tep_event *format)
{
    *decoder = (wl_trace_decoder){.point = point,
                                  .tid = tep_find_common_field(format, "common_pid"),
                                  .flags = tep_find_common_field(format, "common_flags")};
    for (size_t i = 0; i < WL_TRACE_FIELDS; i++) {
        if (point->texts[i])
            decoder->texts[i] = tep_find_field(format, point->texts[i]);
        if (point->numbers[i] && !(decoder->numbers[i] = tep_find_field(format, point->numbers[i])))
            return false;
    }
    return decoder->tid && decoder->flags;
}

static wl_bytes part_of(wl_bytes record, uint64_t offset, uint64_t size, bool *is_whole)
{
    wl_cursor cursor = wl_cursor_over(record.data, record.size);
    wl_cursor_bytes(&cursor, offset);
    wl_bytes part = wl_cursor_bytes(&cursor, size);
    *is_whole &= !cursor.failed;
    return part;
}

static uint64_t read_number(const struct tep_format_field *field, wl_bytes record, bool *is_whole)
{
    wl_bytes bytes = field
                         ? part_of(record, (uint64_t)field->offset, (uint64_t)field->size, is_whole)
                         : (wl_bytes){0};
    return bytes.data ? tep_read_number(field->event->tep, bytes.data, field->size) : 0;
}

static const char *copy_string(const struct tep_format_field *field, wl_bytes record, char *storage,
                               bool *is_whole)
{
    uint64_t offset = (uint64_t)field->offset;
    uint64_t size = (uint64_t)field->size;
    if (field->flags & TEP_FIELD_IS_DYNAMIC) {
        /* The field holds the length in its upper half and the position in its lower. */
        uint64_t place = read_number(field, record, is_whole);
        offset = (place & 0xffff) + (field->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0);
        size = place >> 16;
    }
    wl_bytes bytes = part_of(record, offset, MIN(size, WL_TRACE_TEXT_BYTES - 1), is_whole);
    if (bytes.data)
        memcpy(storage, bytes.data, bytes.size);
    storage[bytes.size] = '\0';
    return storage;
}

bool wl_trace_decode(wl_trace_decoder *decoder, wl_bytes record, wl_address_namer name_address,
                     void *context, wl_trace_event *event)
{
    bool is_whole = true;
    event->point = decoder->point;
    event->tid = (uint32_t)read_number(decoder->tid, record, &is_whole);
    event->is_in_interrupt = read_number(decoder->flags, record, &is_whole) &
                             (FLAG_HARD_INTERRUPT | FLAG_SOFT_INTERRUPT);
    event->stack = 0;
    event->is_rearming = false;
    for (size_t i = 0; i < WL_TRACE_FIELDS; i++) {
        const struct tep_format_field *text = decoder->texts[i];
        event->numbers[i] = read_number(decoder->numbers[i], record, &is_whole);
        if (!text)
            event->texts[i] = NULL;
        else if (text->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC))
            event->texts[i] = copy_string(text, record, decoder->storage[i], &is_whole);
        else
            event->texts[i] = name_address(context, read_number(text, record, &is_whole),
                                           strcmp(text->name, "function") == 0);
    }
    return is_whole;
}
