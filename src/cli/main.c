/* main.c: wattline's table of commands. */
#include "cli/program.h"

static const wl_command commands[] = {
    {"record", WL_RECORD_SUMMARY, wl_command_record},
    {"report", "show a view of a result", wl_command_report},
    {"view", "explore results in the browser", wl_command_view},
    {"export", "write a result as one page to share", wl_command_export},
    {"import", "turn a trace from another tool into a result", wl_command_import},
    {"doctor", WL_DOCTOR_SUMMARY, wl_command_doctor},
    {"list", WL_LIST_SUMMARY, wl_command_list},
};

static const wl_program wattline = {
    .name = "wattline",
    .purpose = "shows where a program's time and energy go, down to the source line",
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
    .first_steps = "  wattline record -- ./app ARG...\n"
                   "  wattline report hotspots\n"
                   "  wattline report source\n"
                   "  wattline view\n",
};

int main(int argc, char **argv)
{
    return wl_program_run(&wattline, argc, argv);
}
