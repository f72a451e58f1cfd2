/* listing.c: follows a perf map and a jitdump as they grow. */
#include "collect/jit/listing.h"

#include <sys/stat.h>

#include "base/fd.h"
#include "collect/jit/perf_map.h"
#include "platform/clock.h"

enum {
    CHUNK_BYTES = 256 << 10,
    RECORD_GUESS_BYTES = 4 << 10,
};

typedef struct {
    wl_fd fd;
    uint64_t offset; /* of the next entry */
    uint64_t size_bytes;
    wl_listing_state state;
    GHashTable *unpaired; /* the wl_listed_code that only this file has listed */
} followed_file;

struct wl_listing {
    wl_listing *parent;
    uint32_t inherited_count;
    wl_code_history *history;
    GPtrArray *codes;
    GStringChunk *names;
    followed_file files[WL_LISTING_FILES];
    wl_jitdump_header header;
    GHashTable *waiting_lines; /* the start of code that is yet to be loaded, to a file offset */
    uint64_t read_ns;
};

static guint hash_code(const void *code)
{
    return g_int64_hash(&((const wl_listed_code *)code)->start);
}

/* Equal names are one string. */
static gboolean is_same_code(const void *left, const void *right)
{
    const wl_listed_code *a = left;
    const wl_listed_code *b = right;
    return a->start == b->start && a->size == b->size && a->name == b->name;
}

wl_listing *wl_listing_new(wl_listing *parent)
{
    wl_listing *listing = g_rc_box_new0(wl_listing);
    if (parent) {
        listing->parent = g_rc_box_acquire(parent);
        listing->inherited_count = wl_code_history_count(parent->history);
    }
    listing->history = wl_code_history_new();
    listing->codes = g_ptr_array_new_with_free_func(g_free);
    listing->names = g_string_chunk_new(1 << 14);
    listing->waiting_lines = g_hash_table_new(NULL, NULL);
    for (int file = 0; file < WL_LISTING_FILES; file++)
        listing->files[file] =
            (followed_file){.fd = -1, .unpaired = g_hash_table_new(hash_code, is_same_code)};
    return listing;
}

static void clear_listing(void *pointer)
{
    wl_listing *listing = pointer;
    for (int file = 0; file < WL_LISTING_FILES; file++) {
        wl_fd_clear(&listing->files[file].fd);
        g_hash_table_unref(listing->files[file].unpaired);
    }
    g_hash_table_unref(listing->waiting_lines);
    g_string_chunk_free(listing->names);
    g_ptr_array_unref(listing->codes);
    wl_code_history_free(listing->history);
    g_clear_pointer(&listing->parent, wl_listing_release);
}

void wl_listing_release(wl_listing *listing)
{
    g_rc_box_release_full(listing, clear_listing);
}

void wl_listing_open(wl_listing *listing, wl_listing_file file, int fd)
{
    listing->files[file].fd = fd;
    listing->files[file].state.is_open = true;
}

wl_listing_state wl_listing_state_of(const wl_listing *listing, wl_listing_file file)
{
    return listing->files[file].state;
}

/* Node can write both files, and its jitdump lags behind. The second mention of a piece of code
 * must not take the address back from whatever has replaced it since. */
static wl_listed_code *add_code(wl_listing *listing, wl_listing_file file, wl_code_tenure range,
                                wl_bytes name)
{
    char text[WL_LISTING_MOST_NAME_BYTES + 1] = "";
    memcpy(text, name.data, MIN(name.size, WL_LISTING_MOST_NAME_BYTES));
    wl_listed_code listed = {g_string_chunk_insert_const(listing->names, text), range.start,
                             range.size, .owner = listing};
    const followed_file *other = &listing->files[!file];
    if (g_hash_table_steal_extended(other->unpaired, &listed, &range.code, NULL))
        return range.code;
    range.code = g_memdup2(&listed, sizeof listed);
    g_ptr_array_add(listing->codes, range.code);
    wl_code_history_add(listing->history, range);
    if (other->state.is_open)
        g_hash_table_add(listing->files[file].unpaired, range.code);
    return range.code;
}

static wl_parse_status take_map_line(wl_listing *listing, wl_cursor *bytes)
{
    wl_perf_map_entry entry;
    wl_parse_status status = wl_perf_map_next(bytes, &entry);
    if (status == WL_PARSE_OK)
        add_code(listing, WL_LISTING_MAP, (wl_code_tenure){entry.start, .size = entry.size},
                 entry.name);
    return status;
}

static void load_code(wl_listing *listing, const wl_jitdump_record *record, wl_code_tenure range)
{
    wl_listed_code *code =
        add_code(listing, WL_LISTING_JITDUMP, range,
                 (wl_bytes){(const uint8_t *)record->name, strlen(record->name)});
    void *lines = NULL;
    g_hash_table_steal_extended(listing->waiting_lines, GSIZE_TO_POINTER(range.start), NULL,
                                &lines);
    code->load_offset = listing->files[WL_LISTING_JITDUMP].offset;
    code->lines_offset = GPOINTER_TO_SIZE(lines);
}

static void move_code(wl_listing *listing, uint64_t old_start, wl_code_tenure range)
{
    const wl_code_tenure *old = wl_listing_find(listing, old_start, UINT64_MAX);
    if (old && old->code && old->start == old_start) {
        range.code = old->code;
        range.size = MIN(range.size, old->size);
        wl_code_history_add(listing->history,
                            (wl_code_tenure){old_start, old->size, range.time_ns, NULL});
    }
    wl_code_history_add(listing->history, range);
}

static wl_parse_status take_jitdump_record(wl_listing *listing, wl_cursor *bytes)
{
    uint64_t offset = listing->files[WL_LISTING_JITDUMP].offset;
    if (offset == 0)
        return wl_jitdump_read_header(bytes, &listing->header);
    wl_jitdump_record record;
    wl_parse_status status = wl_jitdump_next(bytes, &record);
    if (status != WL_PARSE_OK)
        return status;
    /* A time in the future is on some other clock. */
    bool is_timed = !listing->header.has_cycle_times && record.time_ns <= listing->read_ns;
    wl_code_tenure range = {record.start, record.size, is_timed ? record.time_ns : 0, NULL};
    if (record.kind == WL_JITDUMP_LOAD)
        load_code(listing, &record, range);
    else if (record.kind == WL_JITDUMP_MOVE)
        move_code(listing, record.old_start, range);
    else if (record.kind == WL_JITDUMP_LINES)
        g_hash_table_insert(listing->waiting_lines, GSIZE_TO_POINTER(record.start),
                            GSIZE_TO_POINTER(offset));
    return status;
}

static wl_cursor read_at(int fd, uint64_t offset, uint64_t size_bytes, GByteArray *buffer)
{
    g_byte_array_set_size(buffer, (guint)size_bytes);
    ssize_t got = pread(fd, buffer->data, size_bytes, (off_t)offset);
    return wl_cursor_over(buffer->data, (size_t)MAX(got, 0));
}

static bool has_stopped(const wl_listing_state *state)
{
    return state->is_lost || state->is_too_long;
}

static void take_entries(wl_listing *listing, wl_listing_file which, wl_cursor bytes)
{
    followed_file *file = &listing->files[which];
    wl_listing_state *state = &file->state;
    for (wl_parse_status status = WL_PARSE_OK;
         bytes.left && status != WL_PARSE_PARTIAL && !has_stopped(state);) {
        size_t before = bytes.left;
        status = which == WL_LISTING_MAP ? take_map_line(listing, &bytes)
                                         : take_jitdump_record(listing, &bytes);
        file->offset += before - bytes.left;
        state->good_entries += status == WL_PARSE_OK;
        state->bad_entries += status == WL_PARSE_BAD;
        state->is_lost = status == WL_PARSE_LOST;
        state->is_too_long = state->good_entries + state->bad_entries >= WL_LISTING_MOST_ENTRIES;
    }
}

static bool follow(wl_listing *listing, wl_listing_file which)
{
    followed_file *file = &listing->files[which];
    struct stat status;
    if (file->fd < 0 || has_stopped(&file->state) || fstat(file->fd, &status) != 0 ||
        (uint64_t)status.st_size == file->size_bytes)
        return false;
    if ((uint64_t)status.st_size < file->size_bytes)
        file->offset = 0; /* it was written anew */
    file->size_bytes = (uint64_t)status.st_size;
    listing->read_ns = wl_now_ns();
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    /* The parsers give up on an entry that is too long, which bounds the doubling. */
    for (uint64_t wanted = CHUNK_BYTES; !has_stopped(&file->state);) {
        uint64_t offset = file->offset;
        wl_cursor bytes = read_at(file->fd, offset, MIN(wanted, file->size_bytes - offset), buffer);
        take_entries(listing, which, bytes);
        if (bytes.left < wanted)
            break;
        wanted *= file->offset == offset ? 2 : 1;
    }
    file->state.has_partial_entry = !has_stopped(&file->state) && file->offset < file->size_bytes;
    /* What is listed from here on may replace anything, and no name is better than an old one. */
    if (file->state.is_too_long)
        wl_code_history_add(listing->history, (wl_code_tenure){.size = UINT64_MAX});
    return true;
}

bool wl_listing_update(wl_listing *listing)
{
    bool has_grown = follow(listing, WL_LISTING_JITDUMP); /* first, since it has the times */
    return follow(listing, WL_LISTING_MAP) || has_grown;
}

const wl_code_tenure *wl_listing_find(const wl_listing *listing, uint64_t address, uint64_t time_ns)
{
    const wl_code_tenure *range = NULL;
    for (uint32_t count = UINT32_MAX; listing && !range; listing = listing->parent) {
        range = wl_code_history_find(listing->history, address, time_ns, count);
        count = listing->inherited_count;
    }
    return range;
}

bool wl_listed_code_read(const wl_listed_code *code, wl_jitdump_kind kind, GByteArray *buffer,
                         wl_jitdump_record *record)
{
    uint64_t offset = kind == WL_JITDUMP_LOAD ? code->load_offset : code->lines_offset;
    wl_parse_status status = WL_PARSE_PARTIAL;
    for (uint64_t wanted = RECORD_GUESS_BYTES;
         offset && status == WL_PARSE_PARTIAL && wanted <= WL_JITDUMP_MOST_RECORD_BYTES;
         wanted *= 4) {
        wl_cursor bytes =
            read_at(code->owner->files[WL_LISTING_JITDUMP].fd, offset, wanted, buffer);
        status = wl_jitdump_next(&bytes, record);
    }
    return status == WL_PARSE_OK && record->kind == kind && record->start == code->start;
}

uint64_t wl_listed_code_line_skew(const wl_listed_code *code)
{
    return code->owner->header.line_skew;
}
