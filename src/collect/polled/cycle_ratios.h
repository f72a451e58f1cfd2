/* cycle_ratios.h: times and frequencies from the growth of counters that run at the rate of the
 * time stamp counter (TSC) while some condition holds. Pure arithmetic. */
#pragma once

#include <stdint.h>

#include "capture/record.h"

/* How much of `span_ns` a counter ran, or WL_UNKNOWN if it cannot be right. The two are not read at
 * quite the same moment, so it may seem to outrun the TSC a little. */
static inline uint64_t wl_residency_ns(uint64_t count, uint64_t tsc, uint64_t span_ns)
{
    if (tsc == 0 || tsc > INT64_MAX || count > tsc + tsc / 20)
        return WL_UNKNOWN;
    return count >= tsc ? span_ns : (uint64_t)((unsigned __int128)count * span_ns / tsc);
}

/* The mean frequency while busy, to the nearest 100 MHz, or WL_UNKNOWN. MPERF runs while the CPU is
 * busy, and APERF counts its real cycles. The TSC grew by `tsc` in `time_ns`. */
static inline uint64_t wl_busy_khz(uint64_t aperf, uint64_t mperf, uint64_t tsc, uint64_t time_ns)
{
    const double step_khz = 100e3;
    const double most_khz = 20e6;
    if (aperf == 0 || mperf == 0 || tsc == 0 || time_ns == 0)
        return WL_UNKNOWN;
    double khz = 1e6 * (double)tsc / (double)time_ns * (double)aperf / (double)mperf;
    if (khz > most_khz)
        return WL_UNKNOWN;
    return (khz < step_khz ? 1 : (uint64_t)(khz / step_khz + 0.5)) * (uint64_t)step_khz;
}
