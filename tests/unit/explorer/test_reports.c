/* test_reports.c: the explorer's short cuts never change a report. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "analysis/explorer.h"
#include "analysis/metrics/metrics.h"
#include "random_profile.h"

static void append_cell(GString *text, wl_type type, const wl_cell *cell)
{
    if (!cell->is_known)
        g_string_append(text, " null");
    else if (type == WL_TYPE_TEXT)
        g_string_append_printf(text, " %s", cell->text);
    else if (type == WL_TYPE_NUMBER)
        g_string_append_printf(text, " %.17g", cell->number);
    else
        g_string_append_printf(text, " %ld", type == WL_TYPE_FLAG ? cell->flag : cell->integer);
}

static char *spell_out(const wl_report *report, const GError *error)
{
    GString *text = g_string_new(error ? error->message : "");
    for (guint i = 0; report && i < report->tables->len; i++) {
        const wl_table *table = report->tables->pdata[i];
        g_string_append_printf(text, "\n%s %s %d", table->name, table->title ? table->title : "",
                               table->is_detail);
        for (size_t row = 0; row < wl_table_rows(table); row++)
            for (guint column = 0; column < table->columns->len; column++)
                append_cell(text, wl_table_column(table, column)->type,
                            wl_table_cell(table, row, column));
    }
    for (guint i = 0; report && i < report->notes->len; i++)
        g_string_append_printf(text, "\n%s", g_array_index(report->notes, wl_note, i).text);
    return g_string_free(text, FALSE);
}

static void compare_one(GRand *dice, const wl_profile *profile, wl_explorer *explorer)
{
    static const char *const keys[] = {"process", "thread,tid", "cpu,function", "line", "cause"};
    const wl_view *view = &wl_views[g_rand_int_range(dice, 0, (int)wl_view_count)];
    g_autoptr(wl_query) query = random_query(dice, profile);
    if ((view->traits & WL_VIEW_TAKES_KEYS) && g_rand_boolean(dice))
        wl_query_group_by(query, PICK(dice, keys), NULL);
    if ((view->traits & WL_VIEW_TAKES_FUNCTION) && g_rand_boolean(dice))
        query->function = g_strdup(g_rand_boolean(dice) ? "f1" : "*");
    if (view->traits & WL_VIEW_TAKES_METRIC)
        query->metric = &wl_metrics[g_rand_int_range(dice, 0, (int)wl_metric_count)];

    g_autoptr(GError) plain_error = NULL, quick_error = NULL;
    g_autoptr(wl_report) plain = wl_run_view(view, profile, query, &plain_error);
    g_autoptr(wl_report) quick = wl_explorer_report(explorer, view, query, &quick_error);
    g_autofree char *expected = spell_out(plain, plain_error);
    g_autofree char *actual = spell_out(quick, quick_error);
    assert_string_equal(actual, expected);
    if (view->traits & WL_VIEW_SHOWS_CODE) {
        g_autoptr(GArray) weights = wl_asm_frame_weights(profile, query);
        assert_int_equal(weights->len, profile->frames->len);
    }
}

static void test_reports_equal_the_plain_ones(G_GNUC_UNUSED void **state)
{
    static const int sizes[] = {0, 1, 300, 3000, 20000, 60000};
    for (guint32 seed = 0; seed < 2 * G_N_ELEMENTS(sizes); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(wl_profile) profile = random_profile(dice, seed % 2 ? 3 : 9, sizes[seed / 2]);
        g_autoptr(wl_explorer) explorer = wl_explorer_new(profile);
        for (int i = 0; i < 150; i++)
            compare_one(dice, profile, explorer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_reports_equal_the_plain_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
