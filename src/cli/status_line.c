/* status_line.c: keeps the terminal's last row out of its scrolling region, and writes there. */
#include "cli/status_line.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define MAKE_ROOM_BELOW "\033D\033[A"
#define ERASE_LAST_ROW "\033[9999;1H\033[2K"
#define GIVE_ROW_BACK SAVE_CURSOR "\033[r" ERASE_LAST_ROW RESTORE_CURSOR

enum {
    LEAST_ROWS = 5
};

/* Otherwise the shell would be left with a row that does not scroll. */
static void give_row_back_and_stop(G_GNUC_UNUSED int signal_number)
{
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, GIVE_ROW_BACK, sizeof GIVE_ROW_BACK - 1);
    /* Not SIGSTOP: with no shell to wake us, the kernel drops this one. It acts on our return. */
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
}

/* A full-screen program turns line editing off, and owns every row. */
static bool is_terminal_free(struct winsize *size)
{
    struct termios modes;
    return tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) &&
           tcgetpgrp(STDERR_FILENO) == getpgrp() && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           ioctl(STDERR_FILENO, TIOCGWINSZ, size) == 0 && size->ws_row >= LEAST_ROWS;
}

static char *describe(const wl_progress *progress)
{
    double elapsed_s = (double)progress->elapsed_ns / 1e9;
    if (elapsed_s < 0)
        return g_strdup_printf("wattline: recording starts in %.0f s", -elapsed_s);
    return g_strdup_printf("wattline: recording %.0f s, %" PRIu64 " samples, %" PRIu64
                           " lost; Ctrl-C ends it",
                           elapsed_s, progress->samples, progress->lost);
}

void wl_status_line_show(wl_status_line *line, const wl_progress *progress)
{
    struct winsize size;
    if (!is_terminal_free(&size)) {
        wl_status_line_clear(line);
        return;
    }
    signal(SIGTSTP, give_row_back_and_stop);
    wl_witness_leave_word(line->witness, GIVE_ROW_BACK);
    line->is_shown = true;
    g_autofree char *text = describe(progress);
    /* All of it each time, in one write: the terminal may have been resized, or we suspended. */
    fprintf(stderr,
            SAVE_CURSOR "\033[r" RESTORE_CURSOR MAKE_ROOM_BELOW SAVE_CURSOR
                        "\033[1;%dr" ERASE_LAST_ROW "\033[0;7m%.*s" RESTORE_CURSOR,
            size.ws_row - 1, size.ws_col - 1, text);
}

void wl_status_line_clear(wl_status_line *line)
{
    if (!line->is_shown)
        return;
    signal(SIGTSTP, SIG_DFL);
    if (tcgetpgrp(STDERR_FILENO) == getpgrp())
        fputs(GIVE_ROW_BACK, stderr);
    wl_witness_leave_word(line->witness, NULL);
    line->is_shown = false;
}
