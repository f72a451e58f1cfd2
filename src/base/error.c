/* error.c: the one error domain. */
#include "base/error.h"

G_DEFINE_QUARK(wattline, wl_error)

bool wl_fail(GError **error, wl_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WL_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
