/* html.h: the page and the answers that it will want, as one file. */
#pragma once

#include "export/answers.h"

/* `name` is the result's. The caller frees the text. */
GString *wl_export_html(wl_answers *answers, const char *name);
