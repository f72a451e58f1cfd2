/* listing.h: the code that one process has listed so far, in its perf map and its jitdump. */
#pragma once

#include "collect/jit/code_history.h"
#include "collect/jit/jitdump.h"

enum {
    WL_LISTING_MOST_ENTRIES = 1000000, /* lines or records of one file */
    WL_LISTING_MOST_NAME_BYTES = 1024,
};

typedef struct wl_listing wl_listing;

typedef enum {
    WL_LISTING_MAP,
    WL_LISTING_JITDUMP,
    WL_LISTING_FILES,
} wl_listing_file;

/* The `code` of a range; it lives as long as the listing. */
typedef struct {
    const char *name;
    uint64_t start; /* where it was first */
    uint64_t size;
    const wl_listing *owner;
    /* Where its jitdump records are, or 0. Code that both files list gets these late. */
    uint64_t load_offset, lines_offset;
} wl_listed_code;

typedef struct {
    uint64_t good_entries, bad_entries;
    bool is_open;
    bool has_partial_entry; /* at its end */
    bool is_lost;           /* reading has stopped at a malformed place */
    bool is_too_long;       /* reading has stopped at WL_LISTING_MOST_ENTRIES */
} wl_listing_state;

/* A forked child's listing begins with what `parent` has read by now; else that is NULL. */
wl_listing *wl_listing_new(wl_listing *parent);
void wl_listing_release(wl_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_listing, wl_listing_release)

/* Takes the descriptor. Call it at most once for each file. */
void wl_listing_open(wl_listing *listing, wl_listing_file file, int fd);
wl_listing_state wl_listing_state_of(const wl_listing *listing, wl_listing_file file);

/* Reads what has been added to the files, and tells whether there was anything. */
bool wl_listing_update(wl_listing *listing);

/* NULL if nothing is listed there by then. The range lasts until the next update, and its code is
 * NULL if that has moved away, or if a file that could replace it is no longer read. */
const wl_code_tenure *wl_listing_find(const wl_listing *listing, uint64_t address,
                                      uint64_t time_ns);

/* Reads one of the code's jitdump records again, into `buffer`. Its lines are `line_skew` late. */
bool wl_listed_code_read(const wl_listed_code *code, wl_jitdump_kind kind, GByteArray *buffer,
                         wl_jitdump_record *record);
uint64_t wl_listed_code_line_skew(const wl_listed_code *code);
