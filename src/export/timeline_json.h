/* timeline_json.h: the timeline's answers as JSON; docs/api.md describes them. */
#pragma once

#include <jansson.h>

#include "analysis/timeline/timeline.h"

/* Values are rounded to four digits, so dump with JSON_REAL_PRECISION of 15 or less. */
json_t *wl_timeline_json(wl_timeline *timeline, const wl_query *query, unsigned pixels,
                         unsigned first_row, unsigned row_count);

/* json_null() if the row has no event in the query's range; NULL if there is no such row. */
json_t *wl_timeline_event_json(wl_timeline *timeline, const wl_query *query, const char *row,
                               GError **error);
