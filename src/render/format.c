/* format.c: the output formats, by name. */
#include "base/suggest.h"
#include "render/writers.h"

static const wl_format formats[] = {
    {"text", wl_write_text},
    {"csv", wl_write_csv},
    {"json", wl_write_json},
};

const wl_format *wl_find_format(const char *name, GError **error)
{
    return WL_FIND_ROW(formats, G_N_ELEMENTS(formats), "format", name, error);
}
