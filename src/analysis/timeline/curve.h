/* curve.h: a running total over time, of amounts that are each spread evenly over a span. The sum
 * between two times costs two searches, however many spans lie between or overlap. */
#pragma once

#include <glib.h>

typedef struct wl_curve wl_curve;

wl_curve *wl_curve_new(void);
void wl_curve_free(wl_curve *curve);

/* Spans may come in any order, but all before the first sum. Each must end after it starts. */
void wl_curve_add(wl_curve *curve, double start_ns, double end_ns, double amount);

/* Fills `sums` with the amount between each of `count` + 1 rising edges and the next. Where there
 * is no span, that is exactly 0. */
void wl_curve_sum(wl_curve *curve, const double *edges_ns, unsigned count, double *sums);
