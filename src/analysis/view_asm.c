/* view_asm.c: one function's machine code, with the time on each instruction. */
#include <inttypes.h>

#include "analysis/disassembler.h"
#include "analysis/focus.h"
#include "analysis/key_columns.h"
#include "analysis/metrics/metrics.h"
#include "analysis/views.h"
#include "base/short_name.h"

static const wl_column columns[] = {
    {.name = "address", .type = WL_TYPE_TEXT},
    {.name = "text", .type = WL_TYPE_TEXT, .show = WL_SHOW_CODE},
    {.name = "file", .type = WL_TYPE_TEXT, .show = WL_SHOW_PATH},
    {.name = "line", .type = WL_TYPE_INTEGER},
    {.name = "module", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
    {.name = "self_s", .type = WL_TYPE_NUMBER},
    {.name = "self_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_NEVER},
    {.name = "total_s", .type = WL_TYPE_NUMBER},
    {.name = "total_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
};

/* The time at one frame, which is one instruction; a call has the time of what it calls. */
typedef struct {
    uint32_t number;
    const wl_frame *frame;
    uint64_t self_ns, total_ns;
    guint last_bundle;
} hit;

typedef struct {
    const wl_profile *profile;
    wl_table *table;
    uint64_t whole_ns;
    const hit *next, *end; /* in order of address */
} listing;

static int rank_by_code(const wl_profile *profile, const wl_location *location)
{
    wl_module_kind kind = wl_module_of(profile, location)->kind;
    return kind == WL_MODULE_FILE || kind == WL_MODULE_VDSO || kind == WL_MODULE_JIT;
}

static int in_address_order(const void *left, const void *right)
{
    const wl_frame *a = ((const hit *)left)->frame;
    const wl_frame *b = ((const hit *)right)->frame;
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static GArray *find_hits(const wl_grouping *grouping, const wl_focus *focus)
{
    const wl_profile *profile = grouping->profile;
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(hit));
    g_autoptr(wl_index) index = wl_index_new();
    for (guint i = 0; i < grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(grouping, i);
        const GArray *locations = wl_selection_stack(grouping->selection, bundle->stack);
        for (guint level = 0; level < locations->len; level++) {
            uint32_t location = g_array_index(locations, uint32_t, level);
            if (!wl_focus_has(focus, location))
                continue;
            uint32_t frame = wl_location_at(profile, location)->frame;
            uint32_t at = wl_index_add(index, frame, 0);
            if (at == hits->len)
                g_array_append_vals(hits,
                                    &(hit){frame, wl_frame_at(profile, frame), 0, 0, G_MAXUINT}, 1);
            hit *found = &g_array_index(hits, hit, at);
            if (found->last_bundle == i)
                continue;
            found->last_bundle = i;
            found->total_ns += bundle->weight;
            found->self_ns +=
                frame == wl_stack_at(profile, bundle->stack)->frame ? bundle->weight : 0;
        }
    }
    g_array_sort(hits, in_address_order);
    return hits;
}

GArray *wl_asm_frame_weights(const wl_profile *profile, const wl_query *query)
{
    if (query->metric)
        return wl_metric_frame_weights(profile, query);
    GArray *weights =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint64_t)), profile->frames->len);
    g_autoptr(wl_grouping) grouping = wl_grouping_new(profile, query, WL_EVENTS_CPU, NULL, "");
    g_autoptr(wl_focus) focus = wl_focus_new(grouping, query, rank_by_code, NULL);
    g_autoptr(GArray) hits = focus ? find_hits(grouping, focus) : NULL;
    for (guint i = 0; hits && i < hits->len; i++) {
        const hit *found = &g_array_index(hits, hit, i);
        const wl_code *code = wl_profile_code_of(profile, found->frame);
        if (!code || !code->lines->len) /* wattline-collect stores code without lines */
            g_array_index(weights, uint64_t, found->number) = found->total_ns;
    }
    return weights;
}

/* Takes the hits in a module up to an offset. */
static void put_row(listing *rows, uint64_t address, const char *text, wl_code_line line,
                    uint32_t module, uint64_t end_offset)
{
    uint64_t self_ns = 0;
    uint64_t total_ns = 0;
    for (; rows->next < rows->end && rows->next->frame->module == module &&
           rows->next->frame->offset < end_offset;
         rows->next++) {
        self_ns += rows->next->self_ns;
        total_ns += rows->next->total_ns;
    }
    g_autofree char *hex = address == WL_UNKNOWN ? NULL : g_strdup_printf("0x%" PRIx64, address);
    wl_put_text(rows->table, hex);
    wl_put_text(rows->table, text);
    wl_put_text(rows->table, wl_profile_text(rows->profile, line.file));
    wl_put_value(rows->table, line.line);
    wl_put_text(rows->table,
                wl_profile_text(rows->profile, wl_module_at(rows->profile, module)->name));
    wl_put_seconds(rows->table, self_ns);
    wl_put_percent(rows->table, self_ns, rows->whole_ns);
    wl_put_seconds(rows->table, total_ns);
    wl_put_percent(rows->table, total_ns, rows->whole_ns);
}

static bool put_code(listing *rows, const wl_code *code, GError **error)
{
    g_autoptr(wl_disassembler) disassembler = wl_disassembler_new(code->elf_machine, error);
    if (!disassembler)
        return false;
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(code->bytes, &size);
    wl_code_line line = {0, WL_NO_VALUE, WL_NO_VALUE};
    guint next_line = 0;
    for (size_t at = 0; at < size;) {
        while (next_line < code->lines->len &&
               g_array_index(code->lines, wl_code_line, next_line).distance <= at)
            line = g_array_index(code->lines, wl_code_line, next_line++);
        uint64_t address = code->address + at;
        wl_instruction instruction =
            wl_disassemble(disassembler, (wl_bytes){bytes + at, size - at}, address);
        const char *target = wl_profile_symbol(rows->profile, code->module, instruction.target);
        g_autofree char *name = target ? wl_short_name(target) : NULL;
        g_autofree char *text = g_strconcat(instruction.text, name ? " <" : NULL, name, ">", NULL);
        at += instruction.size_bytes;
        put_row(rows, address, text, line, code->module, code->offset + at);
    }
    return true;
}

static bool is_interpreted(const wl_profile *profile, const wl_frame *frame)
{
    return wl_module_at(profile, frame->module)->kind == WL_MODULE_JIT &&
           frame->jit_kind == WL_JIT_INTERPRETED;
}

static void put_hit_without_code(listing *rows)
{
    const wl_frame *frame = rows->next->frame;
    const wl_location *location = wl_location_at(rows->profile, frame->first_location);
    bool is_address = !rank_by_code(rows->profile, location);
    put_row(rows, is_address ? frame->offset : WL_UNKNOWN,
            is_interpreted(rows->profile, frame) ? "(interpreted)" : NULL,
            (wl_code_line){0, location->file, location->line}, frame->module, frame->offset + 1);
}

bool wl_view_asm(const wl_profile *profile, const wl_query *query, wl_report *report,
                 GError **error)
{
    g_autoptr(wl_grouping) grouping = wl_grouping_new(profile, query, WL_EVENTS_CPU, NULL, "");
    g_autoptr(wl_focus) focus = wl_focus_new(grouping, query, rank_by_code, error);
    if (!focus)
        return false;
    wl_table *table = wl_report_add_table(report, "instructions", WL_LAYOUT_LISTING);
    WL_ADD_COLUMNS(table, columns);
    if (focus->name)
        wl_table_set_title(table, "Instructions of %s", focus->name);

    wl_focus_add_note(focus, report, "stored code");
    g_autoptr(GArray) hits = find_hits(grouping, focus);
    if (hits->len == 0)
        return true;
    const hit *first = &g_array_index(hits, hit, 0);
    listing rows = {profile, table, grouping->weight, first, first + hits->len};
    bool lacks_code = false;
    while (rows.next < rows.end) {
        const hit *before = rows.next;
        const wl_code *code = wl_profile_code_of(profile, rows.next->frame);
        lacks_code |= !code && !is_interpreted(profile, rows.next->frame);
        if (!code)
            put_hit_without_code(&rows);
        else if (!put_code(&rows, code, error))
            return false;
        rows.next += rows.next == before; /* only an offset that wraps, in a damaged file */
    }
    if (lacks_code)
        wl_report_add_note(
            report, true, "code-missing",
            "Some machine code of %s is not in the result. The kernel's never is, and generated "
            "code only if it was hot; for a binary, give its folder to --symbol-dir.",
            focus->name);
    return true;
}
