/* main.c: the table of commands. */
#include <locale.h>

#include "base/suggest.h"
#include "cli/command.h"

static const wl_command commands[] = {
    {"record", "profile a command, a running process or the whole system", wl_command_record},
    {"report", "show a view of a result", wl_command_report},
    {"import", "turn a trace from another tool into a result", wl_command_import},
    {"doctor", "show what this machine allows, and how to get more", wl_command_doctor},
    {"list", "list analyses, knobs, events, views or results", wl_command_list},
};

static void print_help(FILE *out)
{
    fputs("wattline shows where a program's time goes, down to the source line.\n\n"
          "Usage: wattline COMMAND [OPTION]...\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\nTo start:\n"
          "  wattline record -- ./app ARG...\n"
          "  wattline report hotspots\n"
          "  wattline report source\n\n"
          "'wattline COMMAND --help' gives a command's options.\n",
          out);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers in CSV and JSON must not change with the locale. */
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        print_help(stderr);
        return WL_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("wattline " WL_VERSION);
        return 0;
    }
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    bool wants_help = g_strv_contains(help_words, argv[1]);
    if (wants_help && argc == 2) {
        print_help(stdout);
        return 0;
    }
    g_autoptr(GError) error = NULL;
    const wl_command *command =
        WL_FIND_ROW(commands, G_N_ELEMENTS(commands), "command", argv[1 + wants_help], &error);
    if (!command)
        return wl_complain(error);
    char *help_line[] = {argv[2], "--help", NULL};
    return command->run(command, wants_help ? help_line : argv + 1);
}
