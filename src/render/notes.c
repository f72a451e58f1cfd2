/* notes.c: a report's notes, for people. */
#include "render/notes.h"

#include "render/pen.h"
#include "render/printable.h"

void wl_write_note(const wl_note *note, const wl_terminal *terminal, FILE *out)
{
    wl_pen pen = {.out = out, .terminal = terminal};
    g_autofree char *text = wl_printable(note->text);
    if (note->is_warning)
        wl_pen_write(&pen, WL_STYLE_WARM, "warning: ");
    else
        wl_pen_write(&pen, WL_STYLE_DIM, "note: ");
    wl_pen_write_paragraph(&pen, WL_STYLE_PLAIN, text);
}

void wl_write_notes(const wl_report *report, const wl_terminal *terminal, FILE *out)
{
    for (guint i = 0; i < report->notes->len; i++)
        wl_write_note(&g_array_index(report->notes, wl_note, i), terminal, out);
}
