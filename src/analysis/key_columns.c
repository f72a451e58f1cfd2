/* key_columns.c: the columns that a grouping's keys become. */
#include "analysis/key_columns.h"

void wl_add_key_columns(wl_table *table, const wl_key_list *keys)
{
    static const wl_column shapes[] = {
        [WL_KEY_NUMBER] = {.type = WL_TYPE_INTEGER},
        [WL_KEY_NAME] = {.type = WL_TYPE_TEXT},
        [WL_KEY_SYMBOL] = {.type = WL_TYPE_TEXT, .show = WL_SHOW_SYMBOL},
        [WL_KEY_PATH] = {.type = WL_TYPE_TEXT, .show = WL_SHOW_PATH},
    };
    for (size_t i = 0; i < keys->count; i++) {
        wl_column column = shapes[keys->at[i]->kind];
        column.name = keys->at[i]->name;
        wl_table_add_columns(table, &column, 1);
    }
}

void wl_put_keys(wl_table *table, const wl_grouping *grouping, uint32_t group)
{
    for (size_t i = 0; i < grouping->keys.count; i++) {
        uint32_t value = wl_grouping_value(grouping, group, i);
        if (grouping->keys.at[i]->kind == WL_KEY_NUMBER)
            wl_put_value(table, value);
        else
            wl_put_text(table, wl_profile_text(grouping->profile, value));
    }
}
