#include "cli/command.h"
int wl_command_import(const wl_command *c, char **a)
{
    (void)c;
    (void)a;
    return 1;
}
