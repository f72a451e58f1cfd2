/* json.h: a report as a JSON value, for the page. */
#pragma once

#include <jansson.h>

#include "render/render.h"

/* What --format json prints, and with it the hints on how to lay the tables out. */
json_t *wl_report_json(const wl_report *report, size_t limit);

/* Any bytes, made valid UTF-8; NULL gives null. */
json_t *wl_json_text(const char *text);

/* Compact text. The caller frees it. */
char *wl_json_dump(const json_t *value);
