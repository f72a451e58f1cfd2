/* timeline_json.c: the timeline's answers as JSON. */
#include "export/timeline_json.h"

#include <math.h>

#include "base/short_name.h"

static const char *const kind_names[] = {
    [WL_ROW_ACTIVITY] = "activity",
    [WL_ROW_STATES] = "states",
    [WL_ROW_RATE] = "rate",
    [WL_ROW_LEVEL] = "level",
};

static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *seconds_json(uint64_t time_ns)
{
    return json_real((double)time_ns / 1e9);
}

/* Significant digits, so that a brief event in a wide column does not become 0. */
static json_t *rounded_json(double value)
{
    if (!isfinite(value))
        return json_null();
    double scale = 1;
    while (value != 0 && fabs(value) * scale < (fabs(value) < 1 ? 100 : 1000) && scale < 1e15)
        scale *= 10;
    value = round(value * scale) / scale;
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static json_t *series_json(const wl_series *series, unsigned pixels)
{
    json_t *values = json_array();
    for (unsigned i = 0; i < pixels; i++)
        json_array_append_new(values, rounded_json(series->values[i]));
    return json_pack("{s:o, s:i, s:o}", "name", text_json(series->name), "rank", (int)series->rank,
                     "values", values);
}

static json_t *row_json(const wl_chart_row *row, unsigned pixels)
{
    json_t *series = json_array();
    for (guint i = 0; row->series && i < row->series->len; i++)
        json_array_append_new(series,
                              series_json(&g_array_index(row->series, wl_series, i), pixels));
    return json_pack("{s:s, s:s, s:o, s:s, s:o, s:o, s:o, s:o}", "id", row->id, "group", row->group,
                     "name", text_json(row->name), "kind", kind_names[row->kind], "unit",
                     text_json(row->unit), "max", rounded_json(row->max), "filter",
                     text_json(row->filter), "series", series);
}

json_t *wl_timeline_json(wl_timeline *timeline, const wl_query *query, unsigned pixels,
                         unsigned first_row, unsigned row_count)
{
    g_autoptr(wl_chart) chart = wl_timeline_chart(timeline, query, pixels, first_row, row_count);
    json_t *rows = json_array();
    for (guint i = 0; i < chart->rows->len; i++)
        json_array_append_new(
            rows, row_json(&g_array_index(chart->rows, wl_chart_row, i), chart->pixels));
    return json_pack("{s:o, s:o, s:i, s:o}", "from_s", seconds_json(chart->from_ns), "to_s",
                     seconds_json(chart->to_ns), "pixels", (int)chart->pixels, "rows", rows);
}

static json_t *location_json(const wl_profile *profile, const wl_location *location)
{
    const char *function = wl_profile_text(profile, location->function);
    g_autofree char *short_name = function ? wl_short_name(function) : NULL;
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "function", text_json(function), "function_short",
                     text_json(short_name), "module",
                     text_json(wl_profile_text(profile, wl_module_of(profile, location)->name)),
                     "file", text_json(wl_profile_text(profile, location->file)), "line",
                     location->line == WL_NO_VALUE ? json_null() : json_integer(location->line));
}

json_t *wl_timeline_event_json(wl_timeline *timeline, const wl_query *query, const char *row,
                               GError **error)
{
    g_autoptr(wl_moment) moment = NULL;
    if (!wl_timeline_moment(timeline, query, row, &moment, error))
        return NULL;
    if (!moment)
        return json_null();
    json_t *facts = json_array();
    json_t *stack = json_array();
    for (guint i = 0; i < moment->facts->len; i++) {
        const wl_fact *fact = &g_array_index(moment->facts, wl_fact, i);
        json_array_append_new(
            facts, json_pack("{s:s, s:o}", "name", fact->name, "value", text_json(fact->value)));
    }
    for (guint i = 0; i < moment->stack->len; i++)
        json_array_append_new(stack, location_json(wl_timeline_profile(timeline),
                                                   &g_array_index(moment->stack, wl_location, i)));
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "start_s", seconds_json(moment->start_ns),
                     "duration_s", seconds_json(moment->duration_ns), "title",
                     text_json(moment->title), "facts", facts, "stack", stack);
}
