/* test_codec.c: records to bytes and back, across versions of the format. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "capture/codec.h"
#include "example.h"

#define LITERAL(text) ((wl_bytes){(const uint8_t *)(text), sizeof(text) - 1})

typedef struct {
    wl_encoder encoder;
    GString *bytes;
    uint64_t types_seen;
} copier;

static bool copy(void *context, const wl_record *record)
{
    copier *to = context;
    wl_encode(&to->encoder, record, to->bytes);
    to->types_seen |= UINT64_C(1) << record->type;
    return true;
}

static bool keep_last(void *last, const wl_record *record)
{
    *(wl_record *)last = *record;
    return true;
}

static wl_record last_record(wl_bytes bytes)
{
    wl_record last = {0};
    assert_true(wl_decode_all(bytes, (wl_sink){keep_last, &last}));
    return last;
}

static void every_type_survives_a_round_trip(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) original = encode_example(), again = g_string_new(NULL);
    copier to = {.bytes = again};
    assert_true(wl_decode_all(bytes_of(original), (wl_sink){copy, &to}));
    assert_true(g_string_equal(original, again));
    assert_int_equal(to.types_seen, (UINT64_C(1) << WL_RECORD_TYPE_END) - 2);
}

static void times_may_step_anywhere(G_GNUC_UNUSED void **state)
{
    static const uint64_t times_ns[] = {5, 4, UINT64_MAX, 0, UINT64_C(1) << 63, 1};
    g_autoptr(GString) bytes = g_string_new(NULL);
    wl_encoder encoder = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(times_ns); i++) {
        wl_record record = {WL_RECORD_CPU_TIME, .cpu_time = {times_ns[i], 1, 2, WL_UNKNOWN, 3, 4}};
        wl_encode(&encoder, &record, bytes);
        wl_record decoded = last_record(bytes_of(bytes));
        assert_memory_equal(&decoded.cpu_time, &record.cpu_time, sizeof record.cpu_time);
    }
}

static void newer_types_and_fields_are_skipped(G_GNUC_UNUSED void **state)
{
    /* Type 1000 with two bytes, then a frame with a third field. */
    wl_record record = last_record(LITERAL("\xe8\x07\x02\xff\xff\x0b\x04\x01\x80\x01\x7f"));
    assert_int_equal(record.type, WL_RECORD_FRAME);
    assert_int_equal(record.frame.module, 1);
    assert_int_equal(record.frame.offset, 128);
}

static void fields_left_off_are_unknown_or_empty(G_GNUC_UNUSED void **state)
{
    wl_record record = last_record(LITERAL("\x09\x01\x07"));
    assert_int_equal(record.type, WL_RECORD_THREAD);
    assert_int_equal(record.thread.id, 7);
    assert_int_equal(record.thread.process, 0);
    assert_int_equal(record.thread.tid, WL_UNKNOWN);
    assert_string_equal(record.thread.name, "");
}

static void malformed_records_are_refused(G_GNUC_UNUSED void **state)
{
    const wl_bytes inputs[] = {
        LITERAL("\x0b\x05\x01"),                         /* longer than the input */
        LITERAL("\x0b\x01\x80"),                         /* a number with no end */
        LITERAL("\x07\x02hi"),                           /* a string with no end */
        LITERAL("\x0c\x06\x00\xff\xff\xff\xff\x0f"),     /* a list longer than its record */
        LITERAL("\x0c\x07\x00\x01\x80\x80\x80\x80\x10"), /* an item beyond 32 bits */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        wl_record last = {0};
        assert_false(wl_decode_all(inputs[i], (wl_sink){keep_last, &last}));
        assert_int_equal(last.type, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_survives_a_round_trip),
        cmocka_unit_test(times_may_step_anywhere),
        cmocka_unit_test(newer_types_and_fields_are_skipped),
        cmocka_unit_test(fields_left_off_are_unknown_or_empty),
        cmocka_unit_test(malformed_records_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
