/* key_columns.h: the columns that a grouping's keys become. */
#pragma once

#include "analysis/table.h"
#include "profile/grouping.h"

void wl_add_key_columns(wl_table *table, const wl_key_list *keys);
void wl_put_keys(wl_table *table, const wl_grouping *grouping, uint32_t group);

/* A pid, a line or the like, which may be WL_NO_VALUE. */
static inline void wl_put_value(wl_table *table, uint32_t value)
{
    wl_put_count(table, value == WL_NO_VALUE ? UINT64_MAX : value);
}
