/* test_jit_parsers.c: perf maps, jitdumps and the names in them, whole and damaged. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <sys/mman.h>

#include "base/fd.h"
#include "collect/jit/code_name.h"
#include "collect/jit/listing.h"
#include "collect/jit/perf_map.h"

enum {
    ROUNDS = 3000,
    MOST_MUTATIONS = 4,
    CODE_BYTES = 0x20,
};

static void put(GString *file, uint64_t value, gssize width)
{
    g_string_append_len(file, (const char *)&value, width);
}

static void put_text(GString *file, const char *text)
{
    g_string_append_len(file, text, (gssize)strlen(text) + 1);
}

static GString *new_jitdump(void)
{
    const uint32_t header[10] = {0x4a695444, 1, sizeof header};
    return g_string_new_len((const char *)header, sizeof header);
}

static void put_prefix(GString *file, uint32_t kind, size_t body_bytes, uint64_t time_ns)
{
    put(file, kind, 4);
    put(file, 16 + body_bytes, 4);
    put(file, time_ns, 8);
}

static void put_load(GString *file, uint64_t time_ns, uint64_t start, const char *name)
{
    const uint64_t fields[] = {0, start, start, CODE_BYTES, 0};
    const char code[CODE_BYTES] = "code";
    put_prefix(file, WL_JITDUMP_LOAD, sizeof fields + strlen(name) + 1 + sizeof code, time_ns);
    g_string_append_len(file, (const char *)fields, sizeof fields);
    put_text(file, name);
    g_string_append_len(file, code, sizeof code);
}

static void put_move(GString *file, uint64_t time_ns, uint64_t from, uint64_t to)
{
    const uint64_t fields[] = {0, to, from, to, CODE_BYTES, 0};
    put_prefix(file, WL_JITDUMP_MOVE, sizeof fields, time_ns);
    g_string_append_len(file, (const char *)fields, sizeof fields);
}

static void put_lines(GString *file, uint64_t start)
{
    put_prefix(file, WL_JITDUMP_LINES, 3 * (size_t)16 + sizeof "a.js" + sizeof "\xff", 0);
    put(file, start, 8);
    put(file, 2, 8);
    for (uint64_t i = 0; i < 2; i++) {
        put(file, start + 8 * i, 8);
        put(file, 10 + i, 8);
        put_text(file, i ? "\xff" : "a.js");
    }
}

static GString *example_jitdump(void)
{
    GString *file = new_jitdump();
    put_lines(file, 0x1000);
    put_load(file, 10, 0x1000, "first");
    put_prefix(file, 77, 0, 15);
    put_load(file, 20, 0x1010, "second");
    put_move(file, 30, 0x1010, 0x2000);
    return file;
}

/* Returns a descriptor to append to. */
static int follow(wl_listing *listing, wl_listing_file file)
{
    int fd = memfd_create("listing", MFD_CLOEXEC);
    wl_listing_open(listing, file, dup(fd));
    return fd;
}

static void append(wl_listing *listing, int fd, const char *bytes, size_t size)
{
    assert_int_equal(write(fd, bytes, size), size);
    wl_listing_update(listing);
}

static void append_text(wl_listing *listing, int fd, const char *text)
{
    append(listing, fd, text, strlen(text));
}

static const char *name_at(const wl_listing *listing, uint64_t address, uint64_t time_ns)
{
    const wl_code_tenure *found = wl_listing_find(listing, address, time_ns);
    return found && found->code ? ((const wl_listed_code *)found->code)->name : "";
}

static void map_lines_are_good_bad_or_partial(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *line;
        wl_parse_status status;
    } cases[] = {
        {"1f a a b\n", WL_PARSE_OK},
        {"0x000000000000001F\t0x0a  a b\r\n", WL_PARSE_OK},
        {"1f a a b", WL_PARSE_PARTIAL},
        {"1f a \n", WL_PARSE_BAD},
        {"\n", WL_PARSE_BAD},
        {"1g a a b\n", WL_PARSE_BAD},
        {"-1 a a b\n", WL_PARSE_BAD},
        {"1000000000000001f a a b\n", WL_PARSE_BAD},
        {"ffffffffffffffff a a b\n", WL_PARSE_BAD},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        wl_cursor text = wl_cursor_over(cases[i].line, strlen(cases[i].line));
        wl_perf_map_entry entry;
        assert_int_equal(wl_perf_map_next(&text, &entry), cases[i].status);
        assert_int_equal(text.left > 0, cases[i].status == WL_PARSE_PARTIAL);
        if (cases[i].status != WL_PARSE_OK)
            continue;
        assert_true(entry.start == 0x1f && entry.size == 10 && entry.name.size == 3);
        assert_memory_equal(entry.name.data, "a b", 3);
    }
}

static void names_are_taken_apart(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"JS:*hot /a b/c.js:12:3", "hot|/a b/c.js|12|0"},
        {"JS:~get size file:///a%20b/c.mjs:1:3", "get size|/a b/c.mjs|1|1"},
        {"JS:+'f node:fs:7:1", "f|node:fs|7|0"},
        {"Function:^ /c.js:4", "(anonymous c.js:4)|/c.js|4|0"},
        {"JS:wasm-function[3]-3-turbofan", "wasm-function[3]-3-turbofan||0|0"},
        {"Builtin:Abort", "Builtin:Abort||0|2"},
        {"py::A.f.<locals>.<lambda>:/a:b.py", "A.f.<locals>.<lambda>|/a:b.py|0|1"},
        {"Script::run a.cc:3", "Script::run a.cc:3||0|0"},
        {"bad\xff", "bad\xef\xbf\xbd||0|0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(wl_code_name) name = wl_code_name_parse(cases[i][0]);
        g_autofree char *parts =
            g_strdup_printf("%s|%s|%u|%d", name.function, name.file, name.line, name.kind);
        assert_string_equal(parts, cases[i][1]);
    }
}

static void a_jitdump_read_byte_by_byte_gives_names_by_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_listing) listing = wl_listing_new(NULL);
    g_auto(wl_fd) fd = follow(listing, WL_LISTING_JITDUMP);
    g_autoptr(GString) file = example_jitdump();
    for (size_t at = 0; at < file->len; at++)
        append(listing, fd, file->str + at, 1);
    assert_string_equal(name_at(listing, 0x1018, 9), "");
    assert_string_equal(name_at(listing, 0x1018, 19), "first");
    assert_string_equal(name_at(listing, 0x1018, 20), "second");
    assert_string_equal(name_at(listing, 0x1018, 30), "");
    assert_string_equal(name_at(listing, 0x2000, 29), "");
    assert_string_equal(name_at(listing, 0x201f, 30), "second");
    assert_string_equal(name_at(listing, 0x2020, 30), "");

    g_autoptr(GByteArray) buffer = g_byte_array_new();
    const wl_listed_code *code = wl_listing_find(listing, 0x1000, 10)->code;
    wl_jitdump_record record;
    assert_true(wl_listed_code_read(code, WL_JITDUMP_LOAD, buffer, &record));
    assert_string_equal(record.body.data, "code");
    assert_true(wl_listed_code_read(code, WL_JITDUMP_LINES, buffer, &record));
    wl_cursor body = wl_cursor_over(record.body.data, record.body.size);
    wl_jitdump_line line = {0};
    assert_true(wl_jitdump_next_line(&body, NULL, &line) &&
                wl_jitdump_next_line(&body, NULL, &line));
    assert_true(line.address == 0x1008 && line.line == 11);
    assert_string_equal(line.file, "a.js");
}

static void a_file_name_that_v8_spoilt_is_recognised(G_GNUC_UNUSED void **state)
{
    static const char bytes[] = "address.line....\x01\0\0\0\0\0\0\0abcdefgh/app.js";
    wl_cursor body = wl_cursor_over(bytes, sizeof bytes);
    wl_jitdump_line line = {0};
    assert_true(wl_jitdump_next_line(&body, "/home/me/project/app.js", &line));
    assert_string_equal(line.file, "/home/me/project/app.js");
    assert_int_equal(body.left, 0);
    body = wl_cursor_over(bytes, sizeof bytes);
    assert_false(wl_jitdump_next_line(&body, "/home/me/project/other.js", &line));
}

static void a_late_jitdump_does_not_undo_the_map(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_listing) listing = wl_listing_new(NULL);
    g_auto(wl_fd) dump = follow(listing, WL_LISTING_JITDUMP);
    g_auto(wl_fd) map = follow(listing, WL_LISTING_MAP);
    append_text(listing, map, "1000 20 old\n");
    const wl_listed_code *old = wl_listing_find(listing, 0x1000, 0)->code;
    append_text(listing, map, "1000 20 new\n");
    g_autoptr(GString) file = new_jitdump();
    put_load(file, 10, 0x1000, "old");
    append(listing, dump, file->str, file->len);
    assert_string_equal(name_at(listing, 0x1000, 99), "new");
    assert_int_not_equal(old->load_offset, 0);
}

static void a_child_has_what_was_listed_before_the_fork(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_listing) parent = wl_listing_new(NULL);
    g_auto(wl_fd) map = follow(parent, WL_LISTING_MAP);
    append_text(parent, map, "1000 20 before\n");
    g_autoptr(wl_listing) child = wl_listing_new(parent);
    append_text(parent, map, "1000 40 after\n");
    assert_string_equal(name_at(child, 0x1000, 0), "before");
    assert_string_equal(name_at(child, 0x1030, 0), "");
}

static void reading_stops_at_the_limits(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_listing) endless = wl_listing_new(NULL);
    g_auto(wl_fd) map = follow(endless, WL_LISTING_MAP);
    append_text(endless, map, "1000 20 early\n");
    g_autofree char *lines = g_strnfill(WL_LISTING_MOST_ENTRIES, '\n');
    append_text(endless, map, lines);
    assert_true(wl_listing_state_of(endless, WL_LISTING_MAP).is_too_long);
    assert_string_equal(name_at(endless, 0x1000, 0), "");

    g_autoptr(wl_listing) sparse = wl_listing_new(NULL);
    g_auto(wl_fd) hole = follow(sparse, WL_LISTING_MAP);
    assert_int_equal(ftruncate(hole, (off_t)1 << 40), 0);
    wl_listing_update(sparse);
    assert_true(wl_listing_state_of(sparse, WL_LISTING_MAP).is_lost);
}

static void the_history_agrees_with_a_plain_search(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(wl_code_history) history = wl_code_history_new();
    static wl_code_tenure all[ROUNDS];
    for (uint32_t count = 1; count <= ROUNDS; count++) {
        wl_code_tenure *next = &all[count - 1];
        uint64_t size = 1 + (g_rand_int(random) >> g_rand_int_range(random, 14, 32));
        *next = (wl_code_tenure){g_rand_int(random) >> 10, size, g_rand_int(random), next};
        wl_code_history_add(history, *next);
        uint64_t address = g_rand_int(random) >> 10;
        uint64_t time_ns = g_rand_int(random);
        const void *expected = NULL;
        for (uint32_t i = 0; i < count; i++)
            if (address - all[i].start < all[i].size && all[i].time_ns <= time_ns)
                expected = &all[i];
        const wl_code_tenure *found = wl_code_history_find(history, address, time_ns, count);
        assert_ptr_equal(found ? found->code : NULL, expected);
    }
}

static void mutate(GString *bytes, GRand *random)
{
    for (int left = g_rand_int_range(random, 1, MOST_MUTATIONS); left > 0; left--) {
        gssize at = g_rand_int_range(random, 0, (gint32)bytes->len);
        int how = g_rand_int_range(random, 0, 4);
        if (how == 0)
            g_string_erase(bytes, at, 1);
        else if (how == 1)
            g_string_overwrite_len(bytes, (gsize)at, "\xff\xff\xff\xff\xff\xff\xff\xff", 8);
        else
            bytes->str[at] = (char)g_rand_int(random);
    }
}

/* Does with the code all that a recording would. */
static void use_code(const wl_listed_code *code)
{
    g_auto(wl_code_name) name = wl_code_name_parse(code->name);
    assert_true(g_utf8_validate(name.function, -1, NULL) && g_utf8_validate(name.file, -1, NULL));
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    wl_jitdump_record record;
    if (wl_listed_code_read(code, WL_JITDUMP_LOAD, buffer, &record) && record.body.size)
        assert_int_equal(record.body.size, code->size);
    if (!wl_listed_code_read(code, WL_JITDUMP_LINES, buffer, &record))
        return;
    wl_cursor body = wl_cursor_over(record.body.data, record.body.size);
    for (wl_jitdump_line line = {0}; wl_jitdump_next_line(&body, "a.js", &line);)
        assert_true(strlen(line.file) < record.body.size);
}

static void survive(wl_listing_file file, const GString *example)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int named = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) bytes = g_string_new_len(example->str, (gssize)example->len);
        mutate(bytes, random);
        g_autoptr(wl_listing) listing = wl_listing_new(NULL);
        g_auto(wl_fd) fd = follow(listing, file);
        append(listing, fd, bytes->str, bytes->len);
        for (uint64_t address = 0x1000; address <= 0x2000; address += 0x1000) {
            const wl_code_tenure *found = wl_listing_find(listing, address, UINT64_MAX);
            named += found && found->code;
            if (found && found->code)
                use_code(found->code);
        }
    }
    /* The damage must be neither so heavy that nothing is read, nor without effect. */
    assert_in_range(named, ROUNDS / 2, 2 * ROUNDS - 1);
}

static void damaged_maps_are_survived(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) map =
        g_string_new("1000 20 JS:*get f file:///a%20b.mjs:12:3\n0x2000 0x20 py::f:/a.py\n");
    survive(WL_LISTING_MAP, map);
}

static void damaged_jitdumps_are_survived(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) file = example_jitdump();
    survive(WL_LISTING_JITDUMP, file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(map_lines_are_good_bad_or_partial),
        cmocka_unit_test(names_are_taken_apart),
        cmocka_unit_test(a_jitdump_read_byte_by_byte_gives_names_by_time),
        cmocka_unit_test(a_file_name_that_v8_spoilt_is_recognised),
        cmocka_unit_test(a_late_jitdump_does_not_undo_the_map),
        cmocka_unit_test(a_child_has_what_was_listed_before_the_fork),
        cmocka_unit_test(reading_stops_at_the_limits),
        cmocka_unit_test(the_history_agrees_with_a_plain_search),
        cmocka_unit_test(damaged_maps_are_survived),
        cmocka_unit_test(damaged_jitdumps_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
