/* test_data.c: CSV and JSON, which programs read. */
#include <jansson.h>
#include <math.h>

#include "support.h"

static const wl_column columns[] = {
    {.name = "name", .type = WL_TYPE_TEXT},
    {.name = "delta_s", .type = WL_TYPE_NUMBER},
};

static void put_row(wl_table *table, const char *name, double delta_s)
{
    wl_put_text(table, name);
    wl_put_number(table, delta_s);
}

static wl_report *awkward_report(void)
{
    wl_report *report = wl_report_new("demo");
    wl_table *table = wl_report_add_table(report, "first", WL_LAYOUT_RANKED);
    WL_ADD_COLUMNS(table, columns);
    put_row(table, "=f(\"a\",1)", -0.1 - 0.2);
    put_row(table, "\033[2J\xff", NAN);
    put_row(table, NULL, 2);
    WL_ADD_COLUMNS(wl_report_add_table(report, "second", WL_LAYOUT_WHOLE), columns);
    wl_report_add_note(report, true, "lost", "3 samples were lost");
    return report;
}

static void writes_csv(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_report) report = awkward_report();
    g_autofree char *aside = NULL;
    g_autofree char *text = render(report, "csv", (wl_render_options){0}, &aside);
    assert_string_equal(text, "name,delta_s\n"
                              "\"'=f(\"\"a\"\",1)\",-0.3\n"
                              "\\x1b[2J\uFFFD,\n"
                              ",2\n");
    assert_string_equal(aside, "warning: 3 samples were lost\n"
                               "note: CSV holds one table; --table NAME chooses another: second\n");
}

static void writes_json(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_report) report = awkward_report();
    g_autofree char *text = render(report, "json", (wl_render_options){.limit = 2}, NULL);
    assert_string_equal(
        text,
        "{\"view\": \"demo\",\n"
        " \"tables\": {\n"
        "  \"first\": [\n"
        "   {\"name\": \"=f(\\\"a\\\",1)\", \"delta_s\": -0.3},\n"
        "   {\"name\": \"\\u001B[2J\\uFFFD\", \"delta_s\": null}],\n"
        "  \"second\": []},\n"
        " \"notes\": [\n"
        "  {\"level\": \"warning\", \"code\": \"lost\", \"text\": \"3 samples were lost\"}]}\n");
}

static char *read_csv_cell(const char *at)
{
    GString *cell = g_string_new(NULL);
    for (bool is_quoted = false; *at && (is_quoted || !strchr(",\n", *at)); at++) {
        if (*at != '"')
            g_string_append_c(cell, *at);
        else if (is_quoted && at[1] == '"')
            g_string_append_c(cell, *at++);
        else
            is_quoted = !is_quoted;
    }
    return g_string_free(cell, FALSE);
}

static void names_survive_a_round_trip(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {"a", ",", "\"", "\n", "\t", "\\", "=",
                                         "-", " ", "漢", "😀",  "@",  NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 2000; i++) {
        g_autofree char *name = random_text(random, pieces, 8);
        g_autoptr(wl_report) report = wl_report_new("demo");
        wl_table *table = wl_report_add_table(report, "t", WL_LAYOUT_RANKED);
        WL_ADD_COLUMNS(table, columns);
        put_row(table, name, 1);

        g_autofree char *csv = render(report, "csv", (wl_render_options){0}, NULL);
        g_autofree char *cell = read_csv_cell(strchr(csv, '\n') + 1);
        g_autofree char *guarded = g_strconcat(strspn(name, "=-@\t") ? "'" : "", name, NULL);
        assert_string_equal(cell, guarded);

        g_autofree char *json = render(report, "json", (wl_render_options){0}, NULL);
        json_t *root = json_loads(json, 0, NULL);
        const char *read = "";
        assert_int_equal(json_unpack(root, "{s:{s:[{s:s}]}}", "tables", "t", "name", &read), 0);
        assert_string_equal(read, name);
        json_decref(root);
    }
}

static void suggests_a_format(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_null(wl_find_format("jsno", &error));
    assert_string_equal(error->message, "unknown format 'jsno'; did you mean 'json'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_csv),
        cmocka_unit_test(writes_json),
        cmocka_unit_test(names_survive_a_round_trip),
        cmocka_unit_test(suggests_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
