/* collector_main.c: wattline-collect's table of commands. */
#include "cli/program.h"

static const wl_command commands[] = {
    {"record", WL_RECORD_SUMMARY, wl_command_record},
    {"doctor", WL_DOCTOR_SUMMARY, wl_command_doctor},
    {"list", WL_LIST_SUMMARY, wl_command_list},
};

static const wl_program collector = {
    .name = "wattline-collect",
    .purpose = "records on a device, for wattline to report on anywhere",
    .commands = commands,
    .command_count = G_N_ELEMENTS(commands),
    .first_steps = "  on the device:  wattline-collect record -o app.wlp -- ./app ARG...\n"
                   "  on your host:   wattline report source app.wlp --symbol-dir BUILD_FOLDER\n",
};

int main(int argc, char **argv)
{
    return wl_program_run(&collector, argc, argv);
}
