/* keys.h: what events can be grouped and filtered by. */
#pragma once

#include "profile/profile.h"

typedef enum {
    WL_KEY_NUMBER,
    WL_KEY_NAME,   /* the value of this and the following is a text id */
    WL_KEY_SYMBOL, /* a filter may leave out parameters and template arguments */
    WL_KEY_PATH,   /* a filter may leave out leading folders */
} wl_key_kind;

/* A key describes either an event or a place in its stack, so one of the functions is NULL. Both
 * give WL_NO_VALUE for unknown. */
typedef struct {
    const char *name;
    wl_key_kind kind;
    bool is_only_for_wakeups;
    uint32_t (*of_event)(const wl_profile *profile, const wl_event *event);
    uint32_t (*of_location)(const wl_profile *profile, const wl_location *location);
} wl_key;

enum {
    WL_MAX_KEYS = 16
};

typedef struct {
    const wl_key *at[WL_MAX_KEYS];
    size_t count;
} wl_key_list;

const wl_key *wl_find_key(const char *name, GError **error);

/* Adds the keys of a list such as "function,module" that are not there yet. */
bool wl_key_list_add(wl_key_list *keys, const char *names, GError **error);

/* The names of all keys, with commas between. The caller frees it. */
char *wl_key_names(void);
