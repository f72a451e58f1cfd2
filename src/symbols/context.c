/* context.c: what the readers of one binary share. */
#include "symbols/context.h"

const char *wl_context_keep(wl_binary_context *context, const char *text)
{
    return g_string_chunk_insert_const(context->strings, text);
}

void wl_context_problem(wl_binary_context *context, const char *code, const char *format, ...)
{
    for (guint i = 0; i < context->problems->len; i++)
        if (g_str_equal(g_array_index(context->problems, wl_binary_problem, i).code, code))
            return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wl_binary_problem problem = {code, wl_context_keep(context, text)};
    g_array_append_val(context->problems, problem);
}
