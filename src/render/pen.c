/* pen.c: writes styled lines. */
#include "render/pen.h"

#include <string.h>

#include "render/width.h"

enum {
    MIN_PARAGRAPH_WIDTH = 10
};

/* The basic colours follow the user's theme, so they read on light and dark alike. */
static const char *const style_codes[] = {
    [WL_STYLE_DIM] = "2",   [WL_STYLE_BOLD] = "1", [WL_STYLE_COOL] = "32",
    [WL_STYLE_WARM] = "33", [WL_STYLE_HOT] = "31",
};

void wl_pen_write(wl_pen *pen, wl_style style, const char *text)
{
    size_t length = strlen(text);
    size_t spaces = 0;
    for (; length > 0 && text[length - 1] == ' '; length--)
        spaces++;
    size_t end = pen->column + wl_text_width(text);
    if (length > 0) {
        fprintf(pen->out, "%*s", (int)(pen->column - pen->written), "");
        if (pen->terminal->has_colour && style != WL_STYLE_PLAIN)
            fprintf(pen->out, "\033[%sm%.*s\033[0m", style_codes[style], (int)length, text);
        else
            fwrite(text, 1, length, pen->out);
        pen->written = end - spaces;
    }
    pen->column = end;
}

void wl_pen_end_line(wl_pen *pen)
{
    fputc('\n', pen->out);
    pen->column = pen->written = 0;
}

void wl_pen_write_paragraph(wl_pen *pen, wl_style style, const char *text)
{
    size_t indent = pen->column;
    size_t width = pen->terminal->width;
    if (width)
        width = MAX(width, indent + MIN_PARAGRAPH_WIDTH) - indent;
    g_autoptr(GPtrArray) lines = wl_wrap(text, width);
    for (guint i = 0; i < lines->len; i++) {
        pen->column = indent;
        wl_pen_write(pen, style, lines->pdata[i]);
        wl_pen_end_line(pen);
    }
}

wl_style wl_heat_style(double share_pct)
{
    if (share_pct >= 20)
        return WL_STYLE_HOT;
    return share_pct >= 5 ? WL_STYLE_WARM : WL_STYLE_COOL;
}
