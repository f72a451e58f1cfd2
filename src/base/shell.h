/* shell.h: commands and their statuses, as a shell writes them. */
#pragma once

#include <sys/wait.h>

/* The words, which end in NULL, as a line to type: quoted only where needed. The caller frees it.
 */
char *wl_shell_words(char *const *words);

static inline int wl_shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
