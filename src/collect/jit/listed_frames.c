/* listed_frames.c: gives the code that a process lists its frames and names in the capture.
 *
 * A frame in code that is not listed yet has its address for a position. If the code is listed
 * later, it takes those positions over. All other code gets positions above every address. */
#include "collect/jit/listed_frames.h"

#include "base/index.h"
#include "collect/jit/listed_rules.h"
#include "collect/jit/v8_lines.h"
#include "platform/process_memory.h"

#define FIRST_FREE_POSITION (UINT64_C(1) << 60)
#define MOST_CODE_SPAN (UINT64_C(1) << 32)

enum {
    VACANT_POSITION = 0,
    MOST_STORED_BYTES = 256 << 10,
};

/* Listed code that a stack has passed through. */
typedef struct {
    const wl_listed_code *code;
    wl_code_name name;
    uint64_t position;
    uint64_t samples;
    wl_code_lines *lines;
    GArray *early_frames; /* the distances of frames named while its jitdump record is due */
    bool is_stored;
} sighting;

typedef struct {
    wl_code_site site;
    uint32_t unnamed_samples;
} known_site;

typedef struct {
    uint64_t address;
    uint64_t time_ns;
} unnamed_frame;

struct wl_listed_frames {
    wl_jit *jit;
    wl_module *module;
    const wl_listing *listing;
    wl_fd memory;
    wl_v8_lines *v8;       /* may be NULL */
    GHashTable *sightings; /* by wl_listed_code */
    GPtrArray *early;      /* the sightings that have early_frames */
    GArray *taken_over;    /* wl_mapping: the addresses that are some code's positions */
    uint64_t next_position;
    wl_index *positions;
    GArray *sites;   /* known_site, in the order of `positions` */
    GArray *unnamed; /* unnamed_frame */
    uint64_t latest_ns;
};

static void free_sighting(void *pointer)
{
    sighting *seen = pointer;
    wl_code_name_clear(&seen->name);
    wl_code_lines_free(seen->lines);
    g_clear_pointer(&seen->early_frames, g_array_unref);
    g_free(seen);
}

wl_listed_frames *wl_listed_frames_new(wl_jit *jit, const wl_listing *listing, uint32_t pid,
                                       const char *module_name, const wl_elf_file *v8_file)
{
    wl_listed_frames *frames = g_new(wl_listed_frames, 1);
    *frames = (wl_listed_frames){
        .jit = jit,
        .module = wl_modules_add_jit(wl_jit_recording(jit)->modules, module_name),
        .listing = listing,
        .memory = wl_memory_open(pid),
        .sightings = g_hash_table_new_full(NULL, NULL, NULL, free_sighting),
        .early = g_ptr_array_new(),
        .taken_over = g_array_new(FALSE, FALSE, sizeof(wl_mapping)),
        .next_position = FIRST_FREE_POSITION,
        .positions = wl_index_new(),
        .sites = g_array_new(FALSE, FALSE, sizeof(known_site)),
        .unnamed = g_array_new(FALSE, FALSE, sizeof(unnamed_frame)),
    };
    frames->v8 = v8_file ? wl_v8_lines_new(v8_file, frames->memory) : NULL;
    return frames;
}

void wl_listed_frames_free(wl_listed_frames *frames)
{
    g_array_unref(frames->unnamed);
    g_array_unref(frames->sites);
    wl_index_free(frames->positions);
    g_array_unref(frames->taken_over);
    g_ptr_array_unref(frames->early);
    g_hash_table_unref(frames->sightings);
    g_clear_pointer(&frames->v8, wl_v8_lines_free);
    wl_fd_clear(&frames->memory);
    g_free(frames);
}

/* Tells whether these addresses were still free to be positions. */
static bool take_over(wl_listed_frames *frames, const wl_code_tenure *range)
{
    wl_mapping wanted = {range->start, .end = range->start + range->size};
    if (wanted.end > FIRST_FREE_POSITION)
        return false;
    for (guint i = 0; i < frames->taken_over->len; i++) {
        const wl_mapping *taken = &g_array_index(frames->taken_over, wl_mapping, i);
        if (taken->start < wanted.end && wanted.start < taken->end)
            return false;
    }
    g_array_append_val(frames->taken_over, wanted);
    return true;
}

static bool is_still_there(const wl_listed_frames *frames, const wl_listed_code *code)
{
    const wl_code_tenure *now = wl_listing_find(frames->listing, code->start, UINT64_MAX);
    return now && now->code == code;
}

static sighting *sight(wl_listed_frames *frames, const wl_code_tenure *range, bool is_late)
{
    sighting *seen = g_hash_table_lookup(frames->sightings, range->code);
    if (seen)
        return seen;
    seen = g_new0(sighting, 1);
    g_hash_table_insert(frames->sightings, range->code, seen);
    seen->code = range->code;
    seen->name = wl_code_name_parse(seen->code->name);
    seen->position = is_late && take_over(frames, range) ? range->start : frames->next_position;
    frames->next_position += MIN(seen->code->size, MOST_CODE_SPAN);
    seen->lines = wl_code_lines_new(frames->jit, &seen->name, seen->code->size);
    if (seen->name.is_unoptimised)
        return seen;
    if (frames->v8 && is_still_there(frames, seen->code) &&
        wl_v8_lines_read(frames->v8, seen->code->start, &seen->name, seen->lines))
        return seen;
    wl_code_lines_add_from_jitdump(seen->lines, seen->code);
    if (!seen->code->load_offset &&
        wl_listing_state_of(frames->listing, WL_LISTING_JITDUMP).is_open) {
        seen->early_frames = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        g_ptr_array_add(frames->early, seen);
    }
    return seen;
}

static uint32_t name_frame(const wl_listed_frames *frames, const sighting *seen, uint64_t position,
                           uint64_t distance)
{
    uint32_t room[WL_CODE_MOST_CHAIN_ITEMS];
    return wl_jit_add_frame(frames->jit, frames->module, position, seen->name.kind,
                            wl_code_lines_chain(seen->lines, distance, room));
}

/* Without a jitdump the bytes are in the process alone, until something else is put there. */
static wl_bytes read_code(const wl_listed_frames *frames, const wl_listed_code *code,
                          GByteArray *buffer)
{
    wl_jitdump_record record;
    if (wl_listed_code_read(code, WL_JITDUMP_LOAD, buffer, &record) && record.body.size)
        return record.body;
    g_byte_array_set_size(buffer, (guint)code->size);
    return is_still_there(frames, code) &&
                   wl_memory_read(frames->memory, code->start, buffer->data, buffer->len)
               ? (wl_bytes){buffer->data, buffer->len}
               : (wl_bytes){0};
}

static void store_if_hot(const wl_listed_frames *frames, sighting *seen)
{
    if (seen->is_stored || seen->early_frames || seen->name.kind == WL_JIT_INTERPRETED ||
        seen->code->size > MOST_STORED_BYTES || !wl_jit_wants_code(frames->jit, seen->samples))
        return;
    seen->is_stored = true;
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    wl_bytes bytes = read_code(frames, seen->code, buffer);
    g_autoptr(GArray) lines = wl_code_lines_list(seen->lines);
    if (bytes.size)
        wl_jit_put_code(frames->jit, frames->module, seen->position, seen->code->start, bytes,
                        (wl_list){(const uint32_t *)lines->data, lines->len});
}

/* A new site has no frame yet. */
static known_site *site_of(wl_listed_frames *frames, uint64_t position)
{
    uint32_t index = wl_index_add(frames->positions, position, 0);
    const known_site blank = {0};
    if (index == frames->sites->len)
        g_array_append_val(frames->sites, blank);
    return &g_array_index(frames->sites, known_site, index);
}

static const wl_code_site *unnamed_site(wl_listed_frames *frames, uint64_t position,
                                        bool is_innermost)
{
    known_site *known = site_of(frames, position);
    known->unnamed_samples += is_innermost;
    wl_code_site *site = &known->site;
    if (site->frame)
        return site;
    site->frame =
        wl_jit_add_frame(frames->jit, frames->module, position, WL_JIT_COMPILED, (wl_list){0});
    unnamed_frame frame = {position, frames->latest_ns};
    if (position != VACANT_POSITION)
        g_array_append_val(frames->unnamed, frame);
    return site;
}

static void set_rule(const wl_listed_frames *frames, const sighting *seen,
                     const wl_code_tenure *range, uint64_t distance, wl_code_site *site)
{
    if (seen->name.kind != WL_JIT_STUB) /* many stubs make no frame */
        site->rule =
            wl_listed_rule(seen->name.writer,
                           (wl_code_place){frames->memory, range->start, range->size}, distance);
}

/* Whether a JavaScript function's address now holds something that is not listed. */
static bool has_made_way(const wl_listed_frames *frames, const sighting *seen)
{
    return frames->v8 && seen->name.line && is_still_there(frames, seen->code) &&
           wl_v8_code_is_gone(frames->v8, seen->code->start, seen->code->size);
}

const wl_code_site *wl_listed_frames_site(wl_listed_frames *frames, uint64_t address,
                                          uint64_t time_ns, bool is_innermost)
{
    frames->latest_ns = time_ns;
    const wl_code_tenure *range = wl_listing_find(frames->listing, address, time_ns);
    if (!range)
        return unnamed_site(frames, address, is_innermost);
    uint64_t distance = address - range->start;
    if (!range->code || distance >= MOST_CODE_SPAN)
        return unnamed_site(frames, VACANT_POSITION, is_innermost);
    sighting *seen = sight(frames, range, false);
    wl_code_site *site = &site_of(frames, seen->position + distance)->site;
    if (!site->frame) {
        if (has_made_way(frames, seen))
            return unnamed_site(frames, VACANT_POSITION, is_innermost);
        site->frame = name_frame(frames, seen, seen->position + distance, distance);
        set_rule(frames, seen, range, distance, site);
        if (seen->early_frames)
            g_array_append_val(seen->early_frames, distance);
    }
    if (is_innermost) {
        seen->samples++;
        store_if_hot(frames, seen);
    }
    return site;
}

/* V8 writes its map before the code runs, and leaves regular expressions out of it. What it lists
 * later at such an address is something else. */
static bool may_have_run_before(const wl_listed_code *code)
{
    g_auto(wl_code_name) name = wl_code_name_parse(code->name);
    return code->load_offset || name.writer != WL_WRITER_V8;
}

/* Tells whether the frame is settled, with a name or without. */
static bool name_late(wl_listed_frames *frames, unnamed_frame frame)
{
    if (!wl_listing_find(frames->listing, frame.address, UINT64_MAX))
        return false;
    const wl_code_tenure *range = wl_listing_find(frames->listing, frame.address, frame.time_ns);
    if (!range)
        range = wl_listing_find(frames->listing, frame.address, frames->latest_ns);
    if (!range || !range->code || !may_have_run_before(range->code))
        return true;
    uint64_t distance = frame.address - range->start;
    sighting *seen = sight(frames, range, true);
    name_frame(frames, seen, frame.address, distance);
    known_site *known = site_of(frames, frame.address);
    set_rule(frames, seen, range, distance, &known->site);
    seen->samples += known->unnamed_samples;
    store_if_hot(frames, seen);
    return true;
}

static void add_late_lines(const wl_listed_frames *frames, sighting *seen)
{
    g_autoptr(GArray) distances = g_steal_pointer(&seen->early_frames);
    wl_code_lines_add_from_jitdump(seen->lines, seen->code);
    for (guint i = 0; i < distances->len && wl_code_lines_are_known(seen->lines); i++) {
        uint64_t distance = g_array_index(distances, uint64_t, i);
        name_frame(frames, seen, seen->position + distance, distance);
    }
    store_if_hot(frames, seen);
}

void wl_listed_frames_catch_up(wl_listed_frames *frames)
{
    for (guint i = frames->unnamed->len; i-- > 0;)
        if (name_late(frames, g_array_index(frames->unnamed, unnamed_frame, i)))
            g_array_remove_index_fast(frames->unnamed, i);
    for (guint i = frames->early->len; i-- > 0;)
        if (((const sighting *)frames->early->pdata[i])->code->load_offset)
            add_late_lines(frames, g_ptr_array_steal_index_fast(frames->early, i));
}

wl_listed_counts wl_listed_frames_counts(const wl_listed_frames *frames)
{
    wl_listed_counts counts = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, frames->sightings);
    for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        const sighting *seen = value;
        counts.named += seen->samples;
        if (seen->name.line && !wl_code_lines_are_known(seen->lines))
            counts.without_lines += seen->samples;
    }
    return counts;
}
