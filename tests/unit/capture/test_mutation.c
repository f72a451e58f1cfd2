/* test_mutation.c: whatever records a file holds, each view ends in a report or an error.
 *
 * A file's checksums stop chance damage before it gets here, so this damages the records. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "analysis/views.h"
#include "capture/codec.h"
#include "example.h"
#include "render/render.h"

enum {
    ROUNDS = 2000,
    MOST_MUTATIONS = 3,
    CPU_VIEWS = 6,
};

/* Returns how many views had rows to show. */
static size_t show_every_view(const GString *bytes, const wl_query *query)
{
    static const char *const formats[] = {"text", "csv", "json"};
    static const wl_render_options options = {{60, 20, true, true}, WL_NO_LIMIT};
    g_autoptr(wl_profile) profile = wl_profile_new(WL_PROFILE_WHOLE);
    wl_decode_all(bytes_of(bytes), wl_profile_sink(profile));
    wl_profile_finish(profile);
    FILE *out = fopen("/dev/null", "w");
    size_t shown = 0;
    for (size_t i = 0; i < wl_view_count; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(wl_report) report = wl_run_view(&wl_views[i], profile, query, &error);
        assert_true((report == NULL) != (error == NULL));
        for (size_t format = 0; report && format < G_N_ELEMENTS(formats); format++)
            wl_find_format(formats[format], NULL)->write(report, &options, out, out);
        shown += report && report->tables->len && wl_table_rows(report->tables->pdata[0]) > 0;
    }
    fclose(out);
    return shown;
}

static void change_bytes(GString *bytes, GRand *random)
{
    for (int left = g_rand_int_range(random, 0, MOST_MUTATIONS); left >= 0; left--)
        bytes->str[g_rand_int_range(random, 0, (int)bytes->len)] =
            (char)g_rand_int_range(random, 0, g_rand_boolean(random) ? 8 : 256);
}

/* Overwrites one field of one record with an extreme, and keeps the record's size right. */
static void change_number(GString *bytes, GRand *random)
{
    static const char *const extremes[] = {"\xff\xff\xff\xff\x07",
                                           "\xff\xff\xff\xff\x0f",
                                           "\x80\x80\x80\x80\x10",
                                           "\xff\xff\xff\xff\xff\xff\xff\xff\x7f",
                                           "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01",
                                           "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"};
    /* The example's types and sizes each take one byte. */
    char *size = bytes->str + 1;
    for (int skipped = g_rand_int_range(random, 0, (int)example_record_count); skipped > 0;
         skipped--)
        size += *size + 2;
    const char *extreme = extremes[g_rand_int_range(random, 0, G_N_ELEMENTS(extremes))];
    gssize at = size + 1 + g_rand_int_range(random, 0, *size) - bytes->str;
    *size = (char)(*size + strlen(extreme) - 1);
    g_string_insert(g_string_erase(bytes, at, 1), at, extreme);
}

static void survive(void (*mutate)(GString *bytes, GRand *random))
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(wl_query) everything = wl_query_new(), narrow = wl_query_new();
    assert_true(wl_query_set_time(narrow, "0.000002:1", NULL));
    assert_true(wl_query_add_filter(narrow, "stack=main", NULL));
    narrow->hides_inlined = true;
    size_t shown = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) bytes = encode_example();
        mutate(bytes, random);
        shown += show_every_view(bytes, round % 3 ? everything : narrow);
    }
    /* Or else the damage is so heavy that it never reaches the views. */
    assert_true(shown > 2 * (size_t)ROUNDS);
}

static void the_example_fills_the_views(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) bytes = encode_example();
    g_autoptr(wl_query) query = wl_query_new();
    assert_in_range(show_every_view(bytes, query), CPU_VIEWS, wl_view_count);
}

static void changed_bytes_are_survived(G_GNUC_UNUSED void **state)
{
    survive(change_bytes);
}

static void extreme_numbers_are_survived(G_GNUC_UNUSED void **state)
{
    survive(change_number);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_fills_the_views),
        cmocka_unit_test(changed_bytes_are_survived),
        cmocka_unit_test(extreme_numbers_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
