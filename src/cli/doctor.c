/* doctor.c: wattline doctor. */
#include "base/error.h"
#include "cli/command.h"
#include "collect/capabilities.h"

static const wl_column columns[] = {
    {.name = "capability", .type = WL_TYPE_TEXT},
    {.name = "available", .type = WL_TYPE_FLAG},
    {.name = "value", .type = WL_TYPE_TEXT},
    {.name = "reason", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
    {.name = "remedy", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
};

static wl_report *examine(const wl_machine *machine, bool is_text)
{
    wl_report *report = wl_report_new("doctor");
    wl_table *table = wl_report_add_table(report, "capabilities", WL_LAYOUT_WHOLE);
    WL_ADD_COLUMNS(table, columns);
    for (size_t i = 0; i < wl_capability_count; i++) {
        g_auto(wl_finding) finding = {0};
        wl_capabilities[i].probe(machine, &finding);
        wl_put_text(table, wl_capabilities[i].name);
        wl_put_flag(table, !finding.reason);
        wl_put_text(table, finding.value || !is_text ? finding.value : "");
        wl_put_text(table, finding.reason);
        wl_put_text(table, finding.remedy);
        /* Sentences read better below the table than in it. */
        if (finding.reason && is_text)
            wl_report_add_note(report, false, wl_capabilities[i].name, "%s: %s; %s.",
                               wl_capabilities[i].name, finding.reason, finding.remedy);
    }
    return report;
}

static bool doctor(const wl_command *command, char **argv, GError **error)
{
    g_auto(wl_output_options) output = {0};
    wl_output_options_init(&output);
    wl_syntax syntax = {.options = {output.entries}};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    if (words && words[0])
        return wl_fail(error, WL_ERROR_USAGE, "doctor takes only options, not '%s'", words[0]);
    g_autoptr(wl_machine) machine = words ? wl_machine_new(wl_machine_root(), error) : NULL;
    if (!machine)
        return false;
    g_autoptr(wl_report) report =
        examine(machine, !output.format || strcmp(output.format, "text") == 0);
    return wl_print_report(report, &output, error);
}

int wl_command_doctor(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return doctor(command, argv, &error) ? 0 : wl_complain(error);
}
