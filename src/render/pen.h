/* pen.h: writes styled lines. Spaces wait for the text after them, so no line ends in one. */
#pragma once

#include "render/render.h"

typedef enum {
    WL_STYLE_PLAIN,
    WL_STYLE_DIM,
    WL_STYLE_BOLD,
    WL_STYLE_COOL,
    WL_STYLE_WARM,
    WL_STYLE_HOT,
} wl_style;

typedef struct {
    FILE *out;
    const wl_terminal *terminal;
    size_t column;  /* where the next text goes */
    size_t written; /* the columns of this line that are already out */
} wl_pen;

/* The text must be printable. */
void wl_pen_write(wl_pen *pen, wl_style style, const char *text);
void wl_pen_end_line(wl_pen *pen);

/* Ends the line with printable text, which wraps back to the pen's column. */
void wl_pen_write_paragraph(wl_pen *pen, wl_style style, const char *text);

wl_style wl_heat_style(double share_pct);
