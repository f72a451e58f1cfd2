/* terminal.c: what the terminal behind a stream can show. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "render/render.h"

static bool is_set(const char *value)
{
    return value && *value;
}

/* Reads the environment, so that the answer does not depend on a call to setlocale. */
static bool locale_is_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *locale = g_getenv(variables[i]);
        if (is_set(locale))
            return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
    }
    return false;
}

wl_terminal wl_terminal_of(FILE *stream)
{
    bool is_dumb = g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    wl_terminal terminal = {.has_unicode = !is_dumb && locale_is_utf8()};
    int fd = fileno(stream);
    if (fd < 0 || !isatty(fd))
        return terminal;

    /* A serial line, or a new pseudo-terminal, reports a size of 0. */
    struct winsize size = {0};
    ioctl(fd, TIOCGWINSZ, &size);
    terminal.width = size.ws_col ? size.ws_col : 80;
    terminal.height = size.ws_row ? size.ws_row : 24;
    const char *columns = g_getenv("COLUMNS");
    guint64 width = 0;
    if (columns && g_ascii_string_to_unsigned(columns, 10, 1, G_MAXUINT16, &width, NULL))
        terminal.width = (unsigned)width;
    terminal.has_colour = !is_dumb && !is_set(g_getenv("NO_COLOR"));
    return terminal;
}
