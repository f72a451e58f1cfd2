/* program.c: picks a command by the first argument. */
#include "cli/program.h"

#include <locale.h>

#include "base/suggest.h"

static void print_help(const wl_program *program, FILE *out)
{
    fprintf(out, "%s %s.\n\nUsage: %s COMMAND [OPTION]...\n\n", program->name, program->purpose,
            program->name);
    for (size_t i = 0; i < program->command_count; i++)
        fprintf(out, "  %-8s %s\n", program->commands[i].name, program->commands[i].summary);
    fprintf(out, "\nTo start:\n%s\n'%s COMMAND --help' gives a command's options.\n",
            program->first_steps, program->name);
}

int wl_program_run(const wl_program *program, int argc, char **argv)
{
    /* Only the character set: numbers in CSV and JSON must not change with the locale. */
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        print_help(program, stderr);
        return WL_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("%s " WL_VERSION "\n", program->name);
        return 0;
    }
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    bool wants_help = g_strv_contains(help_words, argv[1]);
    if (wants_help && argc == 2) {
        print_help(program, stdout);
        return 0;
    }
    g_autoptr(GError) error = NULL;
    const wl_command *command = WL_FIND_ROW(program->commands, program->command_count, "command",
                                            argv[1 + wants_help], &error);
    if (!command)
        return wl_complain(error);
    char *help_line[] = {argv[2], "--help", NULL};
    return command->run(command, wants_help ? help_line : argv + 1);
}
