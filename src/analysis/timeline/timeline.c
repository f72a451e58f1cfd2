/* timeline.c: cuts rows into columns. */
#include "analysis/timeline/timeline.h"

#include "analysis/timeline/curve.h"
#include "analysis/timeline/sheet.h"
#include "base/error.h"

struct wl_timeline {
    wl_lanes *lanes;
    wl_identity_cache identities;
    /* Zooming asks again and again with the same filters, or with none. */
    wl_sheet *plain, *filtered;
    char *filters; /* of that one */
};

typedef struct {
    uint32_t label;
    unsigned rank;
    wl_curve *amounts, *bases;
} series_curves;

wl_timeline *wl_timeline_new(const wl_profile *profile)
{
    wl_timeline *timeline = g_new0(wl_timeline, 1);
    timeline->lanes = wl_lanes_new(profile);
    return timeline;
}

void wl_timeline_free(wl_timeline *timeline)
{
    g_free(timeline->filters);
    g_clear_pointer(&timeline->filtered, wl_sheet_free);
    g_clear_pointer(&timeline->plain, wl_sheet_free);
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++)
        for (int parts = 0; parts < WL_IDENTITY_MASKS; parts++)
            g_clear_pointer(&timeline->identities.of[kind][parts], wl_identities_free);
    wl_lanes_free(timeline->lanes);
    g_free(timeline);
}

const wl_profile *wl_timeline_profile(const wl_timeline *timeline)
{
    return timeline->lanes->profile;
}

/* New names add locations, and can change what a filter matches. */
static char *describe_filters(const wl_profile *profile, const wl_query *query)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u %d", profile->locations->len, query->hides_inlined);
    for (guint i = 0; i < query->filters->len; i++) {
        const wl_filter *filter = &g_array_index(query->filters, wl_filter, i);
        g_string_append_printf(text, " %s %d %d %zu %s", filter->key->name, filter->is_negated,
                               filter->is_anywhere_in_stack, strlen(filter->pattern),
                               filter->pattern);
    }
    return g_string_free(text, FALSE);
}

static wl_sheet *sheet_for(wl_timeline *timeline, const wl_query *query)
{
    wl_sheet **sheet = query->filters->len ? &timeline->filtered : &timeline->plain;
    g_autofree char *filters = describe_filters(timeline->lanes->profile, query);
    if (query->filters->len && g_strcmp0(filters, timeline->filters) != 0) {
        g_clear_pointer(sheet, wl_sheet_free);
        g_free(timeline->filters);
        timeline->filters = g_steal_pointer(&filters);
    }
    if (!*sheet)
        *sheet = wl_sheet_new(timeline->lanes, &timeline->identities, query);
    return *sheet;
}

static void clear_curves(void *pointer)
{
    series_curves *series = pointer;
    wl_curve_free(series->amounts);
    wl_curve_free(series->bases);
}

static int by_rank(const void *left, const void *right)
{
    const series_curves *a = left;
    const series_curves *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static GArray *draw_curves(const wl_lanes *lanes, const wl_sheet *sheet, const wl_row *row)
{
    GArray *curves = g_array_new(FALSE, FALSE, sizeof(series_curves));
    g_array_set_clear_func(curves, clear_curves);
    g_autoptr(wl_index) labels = wl_index_new();
    for (guint at = 0; at < row->lanes->len; at++) {
        const wl_lane *lane = row->lanes->pdata[at];
        for (guint i = 0; i < lane->positions->len; i++) {
            wl_piece piece;
            const wl_event *event = wl_sheet_event(sheet, lane, i, &piece);
            if (!event)
                continue;
            uint32_t number = row->type->series ? 0 : wl_index_add(labels, event->label, 0);
            if (number == curves->len) {
                series_curves fresh = {event->label, wl_lanes_rank(lanes, row->type, event->label),
                                       wl_curve_new(), wl_curve_new()};
                g_array_append_val(curves, fresh);
            }
            series_curves *series = &g_array_index(curves, series_curves, number);
            wl_curve_add(series->amounts, piece.start_ns, piece.end_ns, piece.amount);
            if (piece.base > 0)
                wl_curve_add(series->bases, piece.start_ns, piece.end_ns, piece.base);
        }
    }
    g_array_sort(curves, by_rank);
    return curves;
}

/* Rows of many threads are levels too, but in CPUs, and known all the time. */
static bool is_reading(const wl_row_type *type)
{
    return type->kind == WL_ROW_LEVEL && type->track;
}

static double *cut(const wl_row_type *type, const series_curves *series, const double *edges_ns,
                   unsigned pixels)
{
    double *values = g_new(double, pixels);
    g_autofree double *bases = g_new(double, pixels);
    wl_curve_sum(series->amounts, edges_ns, pixels, values);
    wl_curve_sum(series->bases, edges_ns, pixels, bases);
    for (unsigned i = 0; i < pixels; i++) {
        double per_ns = values[i] / (edges_ns[i + 1] - edges_ns[i]);
        if (is_reading(type))
            values[i] = wl_level(type, values[i], bases[i]);
        else if (type->kind == WL_ROW_RATE)
            values[i] = per_ns * 1e9;
        else /* samples come a little early or late, so their times overlap */
            values[i] = type->kind == WL_ROW_LEVEL ? per_ns : MIN(per_ns, 1);
    }
    return values;
}

static void clear_series(void *series)
{
    g_free(((wl_series *)series)->values);
}

static GArray *cut_row(const wl_lanes *lanes, const wl_sheet *sheet, wl_row *row,
                       const double *edges_ns, unsigned pixels)
{
    GArray **curves = row->is_whole ? &((wl_lane *)row->lanes->pdata[0])->curves : &row->curves;
    if (!*curves)
        *curves = draw_curves(lanes, sheet, row);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(wl_series));
    g_array_set_clear_func(all, clear_series);
    for (guint i = 0; i < (*curves)->len; i++) {
        const series_curves *next = &g_array_index(*curves, series_curves, i);
        wl_series series = {wl_series_name(lanes->profile, row->type, next->label), next->rank,
                            cut(row->type, next, edges_ns, pixels)};
        g_array_append_val(all, series);
    }
    return all;
}

/* CPUs share a scale, so that a little core looks slower than a big one. */
static double highest_reading(const wl_lanes *lanes, const wl_lane *own)
{
    double peak = own->peak;
    for (guint i = 0; own->type->track == WL_TRACK_CPU_FREQUENCY && i < lanes->all->len; i++) {
        const wl_lane *other = lanes->all->pdata[i];
        peak = other->type == own->type ? MAX(peak, other->peak) : peak;
    }
    return peak;
}

/* A rate has no top of its own: the narrower the columns, the higher it gets. */
static double top_of_scale(const wl_lanes *lanes, const wl_row *row, const GArray *series,
                           unsigned pixels)
{
    double top = 0;
    if (series && is_reading(row->type))
        top = highest_reading(lanes, row->lanes->pdata[0]);
    else if (series && (row->type->kind == WL_ROW_RATE || row->type->kind == WL_ROW_LEVEL))
        for (unsigned column = 0; column < pixels; column++) {
            double sum = 0;
            for (guint i = 0; i < series->len; i++)
                sum += g_array_index(series, wl_series, i).values[column];
            top = MAX(top, MAX(sum, 1));
        }
    return top > 0 ? top : 1;
}

static void clear_chart_row(void *row)
{
    g_clear_pointer(&((wl_chart_row *)row)->series, g_array_unref);
}

wl_chart *wl_timeline_chart(wl_timeline *timeline, const wl_query *query, unsigned pixels,
                            unsigned first_row, unsigned row_count)
{
    uint64_t to_ns =
        query->to_ns == UINT64_MAX ? timeline->lanes->profile->elapsed_ns : query->to_ns;
    pixels = CLAMP(pixels, 1, WL_MOST_PIXELS);
    wl_chart *chart = g_new(wl_chart, 1);
    *chart = (wl_chart){query->from_ns, MAX(to_ns, query->from_ns + 1), pixels,
                        g_array_new(FALSE, FALSE, sizeof(wl_chart_row))};
    g_array_set_clear_func(chart->rows, clear_chart_row);
    g_autofree double *edges_ns = g_new(double, pixels + 1);
    for (unsigned i = 0; i <= pixels; i++)
        edges_ns[i] = (double)chart->from_ns + (double)(chart->to_ns - chart->from_ns) * i / pixels;

    const wl_sheet *sheet = sheet_for(timeline, query);
    for (guint i = 0; i < sheet->rows->len; i++) {
        wl_row *row = &g_array_index(sheet->rows, wl_row, i);
        GArray *series = i >= first_row && i - first_row < row_count
                             ? cut_row(timeline->lanes, sheet, row, edges_ns, pixels)
                             : NULL;
        wl_chart_row shown = {row->id,
                              row->type->group,
                              row->name,
                              row->type->unit,
                              row->filter,
                              row->type->kind,
                              top_of_scale(timeline->lanes, row, series, pixels),
                              series};
        g_array_append_val(chart->rows, shown);
    }
    return chart;
}

void wl_chart_free(wl_chart *chart)
{
    g_array_unref(chart->rows);
    g_free(chart);
}

bool wl_timeline_moment(wl_timeline *timeline, const wl_query *query, const char *row_id,
                        wl_moment **moment, GError **error)
{
    const wl_sheet *sheet = sheet_for(timeline, query);
    for (guint i = 0; i < sheet->rows->len; i++) {
        const wl_row *row = &g_array_index(sheet->rows, wl_row, i);
        if (g_strcmp0(row->id, row_id) == 0) {
            *moment = wl_find_moment(timeline->lanes->profile, sheet, row, query);
            return true;
        }
    }
    return wl_fail(
        error, WL_ERROR_NO_DATA,
        "the timeline has no row '%s'; take an id from the timeline, with the same filters",
        row_id ? row_id : "");
}
