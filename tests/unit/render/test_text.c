/* test_text.c: each layout, as a person sees it. */
#include "render/width.h"
#include "support.h"

static const wl_render_options piped = {0};

static wl_render_options on_terminal(unsigned width)
{
    return (wl_render_options){.terminal = {.width = width, .height = 12, .has_unicode = true}};
}

static void assert_text(const wl_report *report, wl_render_options options, const char *expected)
{
    g_autofree char *text = render(report, "text", options, NULL);
    assert_string_equal(text, expected);
}

/* Cells are given as text, with '|' between them and '?' for unknown. */
static void put_row(wl_table *table, const char *row)
{
    g_auto(GStrv) cells = g_strsplit(row, "|", 0);
    for (size_t i = 0; cells[i]; i++) {
        wl_type type = wl_table_column(table, i)->type;
        if (strcmp(cells[i], "?") == 0)
            wl_put_unknown(table);
        else if (type == WL_TYPE_TEXT)
            wl_put_text(table, cells[i]);
        else if (type == WL_TYPE_INTEGER)
            wl_put_integer(table, g_ascii_strtoll(cells[i], NULL, 10));
        else if (type == WL_TYPE_NUMBER)
            wl_put_number(table, g_ascii_strtod(cells[i], NULL));
        else
            wl_put_flag(table, *cells[i] == 'y');
    }
}

static wl_table *add_hotspots(wl_report *report)
{
    static const wl_column columns[] = {
        {"function", WL_TYPE_TEXT, WL_SHOW_SYMBOL, NULL},
        {"file", WL_TYPE_TEXT, WL_SHOW_PATH, NULL},
        {"self_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, NULL},
        {"self_pct", WL_TYPE_NUMBER, WL_SHOW_BAR, NULL},
        {"samples", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"inlined", WL_TYPE_FLAG, WL_SHOW_IF_KNOWN, NULL},
    };
    wl_table *table = wl_report_add_table(report, "hotspots", WL_LAYOUT_RANKED);
    WL_ADD_COLUMNS(table, columns);
    return table;
}

static void ranks_rows(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_report) report = wl_report_new("hotspots");
    wl_table *table = add_hotspots(report);
    assert_text(report, piped, "hotspots: nothing to show\n");

    wl_table_set_title(table, "Hotspots");
    put_row(table,
            "std::vector<int>::push_back(int&&)|/usr/include/c++/stl_vector.h|1.52|61|1520|n");
    put_row(table, "add(int)|漢字.cc|0.5|23|500|n");
    put_row(table, "add(double)|?|0.0001|0.01|1|n");
    put_row(table, "rest|a.c|0|0|0|n");
    wl_report_add_note(report, true, "lost",
                       "3 samples were lost, so raise the size of the buffer "
                       "or lower the rate");
    assert_text(
        report, (wl_render_options){.limit = 3},
        "Hotspots\n"
        "    self  self %              samples  function                  file\n"
        " 1.520 s   61.0%  ######        1,520  std::vector<>::push_back  "
        "/usr/include/c++/stl_vector.h\n"
        " 0.500 s   23.0%  ##              500  add(int)                  漢字.cc\n"
        "<0.001 s   <0.1%                    1  add(double)               n/a\n"
        "... 1 more row (--limit N shows more)\n"
        "\n"
        "warning: 3 samples were lost, so raise the size of the buffer or lower the rate\n");
    assert_text(report, on_terminal(64),
                "Hotspots\n"
                "    self  self %         samples  function             file\n"
                " 1.520 s   61.0%  ███      1,520  std::v…>::push_back  …vector.h\n"
                " 0.500 s   23.0%  █▏         500  add(int)             漢字.cc\n"
                "<0.001 s   <0.1%               1  add(double)          n/a\n"
                " 0.000 s    0.0%               0  rest                 a.c\n"
                "\n"
                "warning: 3 samples were lost, so raise the size of the buffer or\n"
                "         lower the rate\n");
}

static void fits_any_terminal(G_GNUC_UNUSED void **state)
{
    static const char *const pieces[] = {"abcdefg", "漢",   "e\u0301",  " ",        "\033", "\n",
                                         "\t",      "\xff", "\xc2\x9b", "\xe2\x80", "\xae", NULL};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (unsigned i = 0; i < 400; i++) {
        g_autoptr(wl_report) report = wl_report_new("hotspots");
        wl_table *table = add_hotspots(report);
        table->layout = i % 2 ? WL_LAYOUT_RANKED : WL_LAYOUT_WHOLE;
        g_autofree char *name = random_text(random, pieces, 60);
        g_autofree char *row = g_strdup_printf("%s|%s|1|50|1|n", name, name);
        put_row(table, row);
        wl_table_set_title(table, "%s", name);
        wl_report_add_note(report, false, "name", "%s", name);

        unsigned width = 42 + i / 4;
        g_autofree char *text = render(report, "text", on_terminal(width), NULL);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_false(g_regex_match_simple("[\\x1b\\t\\x{9b}\\x{202e}]| \\n", text, 0, 0));
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        for (size_t line = 0; lines[line]; line++)
            assert_in_range(wl_text_width(lines[line]), 0, width);
    }
}

static void states_facts(G_GNUC_UNUSED void **state)
{
    static const wl_column columns[] = {
        {"elapsed_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, "Elapsed"},
        {"pid", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"peak_rss_bytes", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"wakeups_per_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, NULL},
        {"avg_w", WL_TYPE_NUMBER, WL_SHOW_PLAIN, NULL},
        {"energy_j", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, NULL},
        {"arch", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    };
    g_autoptr(wl_report) report = wl_report_new("summary");
    wl_table *table = wl_report_add_table(report, "run", WL_LAYOUT_FACTS);
    WL_ADD_COLUMNS(table, columns);
    put_row(table, "0.00125|12345|3670016|1234.56|?|?|x86_64");
    add_hotspots(report)->is_detail = true;
    assert_text(report, piped,
                "Elapsed   1.250 ms\n"
                "pid       12345\n"
                "peak rss  3.5 MiB\n"
                "wakeups   1,234.6/s\n"
                "avg       n/a\n");
}

static void wraps_whole_tables(G_GNUC_UNUSED void **state)
{
    static const wl_column columns[] = {
        {"capability", WL_TYPE_TEXT, WL_SHOW_PLAIN, NULL},
        {"available", WL_TYPE_FLAG, WL_SHOW_PLAIN, NULL},
        {"remedy", WL_TYPE_TEXT, WL_SHOW_PLAIN, NULL},
    };
    g_autoptr(wl_report) report = wl_report_new("doctor");
    wl_table *table = wl_report_add_table(report, "capabilities", WL_LAYOUT_WHOLE);
    WL_ADD_COLUMNS(table, columns);
    put_row(table, "kernel|n|lower kernel.perf_event_paranoid to 1, or run as root");
    put_row(table, "sampling|y|?");
    assert_text(report, on_terminal(60),
                "capability  available  remedy\n"
                "kernel      no         lower kernel.perf_event_paranoid to\n"
                "                       1, or run as root\n"
                "sampling    yes        n/a\n");
}

static wl_table *add_tree(wl_report *report)
{
    static const wl_column columns[] = {
        {"depth", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"function", WL_TYPE_TEXT, WL_SHOW_SYMBOL, NULL},
        {"total_pct", WL_TYPE_NUMBER, WL_SHOW_BAR, NULL},
    };
    wl_table *table = wl_report_add_table(report, "tree", WL_LAYOUT_TREE);
    WL_ADD_COLUMNS(table, columns);
    return table;
}

static void draws_trees(G_GNUC_UNUSED void **state)
{
    static const char *const rows[] = {"0|main|90", "1|run|90",   "2|parse|60",
                                       "3|lex|50",  "4|peek|9",   "4|skip|8",
                                       "2|emit|30", "3|write|25", "0|worker|10"};
    g_autoptr(wl_report) report = wl_report_new("tree");
    wl_table *table = add_tree(report);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        put_row(table, rows[i]);
    assert_text(report, on_terminal(80),
                "total %              function\n"
                "  90.0%  █████████   main\n"
                "  90.0%  █████████   ↳ run\n"
                "  60.0%  ██████      ├─ parse\n"
                "  50.0%  █████       │  ↳ lex\n"
                "   9.0%  ▉           │  ├─ peek\n"
                "   8.0%  ▊           │  └─ skip\n"
                "  30.0%  ███         └─ emit\n"
                "  25.0%  ██▌            ↳ write\n"
                "  10.0%  █           worker\n");
    assert_text(report, (wl_render_options){.limit = 5},
                "total %              function\n"
                "  90.0%  #########   main\n"
                "  90.0%  #########   > run\n"
                "  60.0%  ######      |- parse\n"
                "  50.0%  #####       |  > lex\n"
                "  30.0%  ###         `- emit\n"
                "... 4 more rows (--limit N shows more)\n");
}

static void cuts_equal_calls_from_the_bottom(G_GNUC_UNUSED void **state)
{
    static const char *const rows[] = {"0|a|50", "1|b|50", "2|c|50", "0|d|50", "1|e|50"};
    g_autoptr(wl_report) report = wl_report_new("tree");
    wl_table *table = add_tree(report);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        put_row(table, rows[i]);
    g_autofree char *text = render(report, "csv", (wl_render_options){.limit = 3}, NULL);
    assert_string_equal(text, "depth,function,total_pct\n0,a,50\n1,b,50\n0,d,50\n");
}

static void folds_deep_chains(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_report) report = wl_report_new("tree");
    wl_table *table = add_tree(report);
    for (int depth = 0; depth < 100; depth++) {
        g_autofree char *row = g_strdup_printf("%d|f%d|100", depth, depth);
        put_row(table, row);
    }
    put_row(table, "100|hot|70");
    put_row(table, "100|warm|30");
    assert_text(report, on_terminal(80),
                "total %              function\n"
                " 100.0%  ██████████  f0\n"
                " 100.0%  ██████████  ↳ f1\n"
                " 100.0%  ██████████  ↳ (96 frames) ↳ f98\n"
                " 100.0%  ██████████  ↳ f99\n"
                "  70.0%  ███████     ├─ hot\n"
                "  30.0%  ███         └─ warm\n"
                "... 96 more rows (--limit N shows more)\n");
}

static void lists_the_hot_source(G_GNUC_UNUSED void **state)
{
    static const wl_column columns[] = {
        {"file", WL_TYPE_TEXT, WL_SHOW_PATH, NULL},
        {"line", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"text", WL_TYPE_TEXT, WL_SHOW_CODE, NULL},
        {"total_pct", WL_TYPE_NUMBER, WL_SHOW_BAR, NULL},
    };
    g_autoptr(wl_report) report = wl_report_new("source");
    wl_table *table = wl_report_add_table(report, "lines", WL_LAYOUT_LISTING);
    WL_ADD_COLUMNS(table, columns);
    for (int line = 1001; line < 1100; line++) {
        g_autofree char *row =
            g_strdup_printf("src/a.c|%d|\tstep();\r|%d", line, line % 49 == 21 ? 40 : 0);
        put_row(table, row);
    }
    put_row(table, "src/b.h|7|?|20");
    assert_text(report, piped,
                "total %              line  text\n"
                "src/a.c\n"
                "  40.0%  ####        1001      step();\n"
                "                     1002      step();\n"
                "                     1003      step();\n"
                "...\n"
                "                     1048      step();\n"
                "                     1049      step();\n"
                "  40.0%  ####        1050      step();\n"
                "                     1051      step();\n"
                "                     1052      step();\n"
                "...\n"
                "                     1097      step();\n"
                "                     1098      step();\n"
                "  40.0%  ####        1099      step();\n"
                "src/b.h\n"
                "  20.0%  ##             7\n"
                "... 88 more rows (--limit N shows more)\n");
}

static void lists_assembly_in_colour(G_GNUC_UNUSED void **state)
{
    static const wl_column columns[] = {
        {"address", WL_TYPE_TEXT, WL_SHOW_PLAIN, NULL},
        {"text", WL_TYPE_TEXT, WL_SHOW_CODE, NULL},
        {"file", WL_TYPE_TEXT, WL_SHOW_PATH, NULL},
        {"line", WL_TYPE_INTEGER, WL_SHOW_PLAIN, NULL},
        {"self_pct", WL_TYPE_NUMBER, WL_SHOW_BAR, NULL},
    };
    g_autoptr(wl_report) report = wl_report_new("asm");
    wl_table *table = wl_report_add_table(report, "instructions", WL_LAYOUT_LISTING);
    WL_ADD_COLUMNS(table, columns);
    put_row(table, "0x10|push %rbp|src/a.c|12|0");
    put_row(table, "0x11|div %rcx|src/a.c|12|90");
    put_row(table, "0x14|ret|src/a.c|20|10");
    assert_text(report, piped,
                "self %              address  text\n"
                "                    0x10     push %rbp  a.c:12\n"
                " 90.0%  #########   0x11     div %rcx\n"
                " 10.0%  #           0x14     ret        a.c:20\n");
    g_autofree char *text =
        render(report, "text", (wl_render_options){.terminal.has_colour = true}, NULL);
    assert_non_null(strstr(text, "\033[31mdiv %rcx\033[0m\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_rows),
        cmocka_unit_test(fits_any_terminal),
        cmocka_unit_test(states_facts),
        cmocka_unit_test(wraps_whole_tables),
        cmocka_unit_test(draws_trees),
        cmocka_unit_test(cuts_equal_calls_from_the_bottom),
        cmocka_unit_test(folds_deep_chains),
        cmocka_unit_test(lists_the_hot_source),
        cmocka_unit_test(lists_assembly_in_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
