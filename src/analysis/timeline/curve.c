/* curve.c: a running total over time, kept as the corners of a line. */
#include "analysis/timeline/curve.h"

#include <stdbool.h>

enum {
    /* Times come nearly in order, so most find their place within a few steps. */
    MOST_STEPS_BACK = 32
};

typedef struct {
    double time_ns;
    double value; /* of a span's start or end, its slope; of a corner, the total so far */
} point;

typedef struct {
    point *at;
    size_t count, room;
    bool is_unsorted;
} point_list;

struct wl_curve {
    point_list starts, ends; /* until the first sum */
    point_list corners;
};

wl_curve *wl_curve_new(void)
{
    return g_new0(wl_curve, 1);
}

void wl_curve_free(wl_curve *curve)
{
    g_free(curve->starts.at);
    g_free(curve->ends.at);
    g_free(curve->corners.at);
    g_free(curve);
}

static void insert(point_list *list, point next)
{
    if (list->count == list->room) {
        list->room = MAX(list->room * 2, 16);
        list->at = g_renew(point, list->at, list->room);
    }
    size_t at = list->count++;
    for (; at > 0 && !list->is_unsorted && list->at[at - 1].time_ns > next.time_ns; at--) {
        list->at[at] = list->at[at - 1];
        list->is_unsorted = list->count - at > MOST_STEPS_BACK;
    }
    list->at[at] = next;
}

void wl_curve_add(wl_curve *curve, double start_ns, double end_ns, double amount)
{
    double slope = amount / (end_ns - start_ns);
    insert(&curve->starts, (point){start_ns, slope});
    insert(&curve->ends, (point){end_ns, slope});
}

static int earliest_first(const void *left, const void *right)
{
    const point *a = left;
    const point *b = right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static void sort(point_list *list)
{
    if (list->is_unsorted)
        qsort(list->at, list->count, sizeof(point), earliest_first);
}

static void find_corners(wl_curve *curve)
{
    sort(&curve->starts);
    sort(&curve->ends);
    const point *starts = curve->starts.at;
    const point *ends = curve->ends.at;
    size_t count = curve->starts.count;
    size_t started = 0;
    size_t ended = 0;
    size_t corner_count = 0;
    point *corners = g_new(point, 2 * count);
    /* Steep slopes come and go on top of gentle ones, which doubles would soon blur. */
    long double slope = 0;
    long double total = 0;
    while (ended < count) {
        bool is_start = started < count && starts[started].time_ns < ends[ended].time_ns;
        point next = is_start ? starts[started++] : ends[ended++];
        if (!corner_count || next.time_ns > corners[corner_count - 1].time_ns) {
            total += corner_count ? slope * (next.time_ns - corners[corner_count - 1].time_ns) : 0;
            corners[corner_count++] = (point){next.time_ns, (double)total};
        }
        slope = started == ended ? 0 : slope + (is_start ? next.value : -next.value);
    }
    g_free(curve->starts.at);
    g_free(curve->ends.at);
    *curve =
        (wl_curve){.corners = {.at = g_renew(point, corners, corner_count), .count = corner_count}};
}

/* For each time, the last corner at or before it, else the first. All the searches halve their
 * ranges in step, so that their cache misses overlap; one by one they take several times as long.
 */
static size_t *find_all(const point_list *corners, const double *times_ns, unsigned count)
{
    size_t *found = g_new0(size_t, count);
    for (size_t left = corners->count; left > 1; left -= left / 2)
        for (unsigned i = 0; i < count; i++)
            found[i] += left / 2 * (corners->at[found[i] + left / 2].time_ns <= times_ns[i]);
    return found;
}

static double rise_since(const point_list *corners, size_t corner, double time_ns)
{
    const point *from = &corners->at[corner];
    const point *to = from + 1;
    if (corner + 1 == corners->count || time_ns <= from->time_ns)
        return 0;
    return (to->value - from->value) * (time_ns - from->time_ns) / (to->time_ns - from->time_ns);
}

void wl_curve_sum(wl_curve *curve, const double *edges_ns, unsigned count, double *sums)
{
    if (curve->starts.count)
        find_corners(curve);
    const point_list *corners = &curve->corners;
    if (!corners->count) {
        memset(sums, 0, count * sizeof *sums);
        return;
    }
    g_autofree size_t *found = find_all(corners, edges_ns, count + 1);
    double left_rise = rise_since(corners, found[0], edges_ns[0]);
    for (unsigned i = 0; i < count; i++) {
        size_t left = found[i];
        size_t right = found[i + 1];
        double right_rise = rise_since(corners, right, edges_ns[i + 1]);
        sums[i] =
            MAX(corners->at[right].value - corners->at[left].value + right_rise - left_rise, 0);
        left_rise = right_rise;
    }
}
