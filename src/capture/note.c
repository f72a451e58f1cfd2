/* note.c: formats a note record. */
#include "capture/note.h"

void wl_put_note(wl_sink sink, wl_note_level level, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    WL_PUT(sink, NOTE, .note = {level, code, text});
}
