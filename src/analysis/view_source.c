/* view_source.c: one function's source, with the time on each line. */
#include "analysis/focus.h"
#include "analysis/key_columns.h"
#include "analysis/views.h"

static const wl_column columns[] = {
    {.name = "file", .type = WL_TYPE_TEXT, .show = WL_SHOW_PATH},
    {.name = "line", .type = WL_TYPE_INTEGER},
    {.name = "text", .type = WL_TYPE_TEXT, .show = WL_SHOW_CODE},
    {.name = "self_s", .type = WL_TYPE_NUMBER},
    {.name = "self_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_NEVER},
    {.name = "total_s", .type = WL_TYPE_NUMBER},
    {.name = "total_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
};

typedef struct {
    uint32_t file, line;
    const char *path, *text;
    uint64_t self_ns, total_ns;
    guint last_bundle;
    uint32_t text_module; /* that the text is for; 0 for all */
    bool is_disputed;     /* JVMs with different files, or with none, share the line */
    bool lacks_text;
} row;

typedef struct {
    const wl_profile *profile;
    wl_index *index;  /* (file, line) */
    wl_index *sought; /* (file and line, module) */
    GArray *rows;
    const char *stale_path;
    bool is_generated; /* and not from a class, which javac's -g gives lines */
} listing;

static row *row_for(listing *lines, uint32_t file, uint32_t line)
{
    uint32_t at = wl_index_add(lines->index, file, line);
    if (at == lines->rows->len) {
        row fresh = {file, line, wl_profile_text(lines->profile, file), .last_bundle = G_MAXUINT};
        g_array_append_val(lines->rows, fresh);
    }
    return &g_array_index(lines->rows, row, at);
}

static bool holds(const wl_excerpt *excerpt, uint32_t line)
{
    return line - excerpt->first_line < excerpt->line_count;
}

/* Excerpts overlap where functions nest or adjoin; the shortest that fits is the function's own. */
static const wl_excerpt *excerpt_for(const wl_profile *profile, const wl_location *location)
{
    const wl_excerpt *best = NULL;
    uint32_t module = wl_frame_at(profile, location->frame)->module;
    for (guint i = 0; i < profile->excerpts->len; i++) {
        const wl_excerpt *next = &g_array_index(profile->excerpts, wl_excerpt, i);
        if (next->file != location->file || !holds(next, location->line) ||
            (next->module && next->module != module))
            continue;
        int gain =
            best ? holds(next, location->declared_line) - holds(best, location->declared_line) : 1;
        if (gain > 0 || (gain == 0 && next->line_count < best->line_count))
            best = next;
    }
    return best;
}

static void add_text(listing *lines, const wl_location *location)
{
    const wl_excerpt *excerpt = excerpt_for(lines->profile, location);
    row_for(lines, location->file, location->line)->lacks_text |= !excerpt;
    for (uint32_t i = 0; excerpt && i < excerpt->line_count; i++) {
        row *line = row_for(lines, excerpt->file, excerpt->first_line + i);
        line->is_disputed |= line->text && line->text_module != excerpt->module &&
                             strcmp(line->text, excerpt->lines[i]) != 0;
        line->text = excerpt->lines[i];
        line->text_module = excerpt->module;
    }
    if (excerpt && excerpt->is_newer_than_binary)
        lines->stale_path = wl_profile_text(lines->profile, excerpt->file);
}

static void add_bundle(listing *lines, const wl_grouping *grouping, const wl_focus *focus,
                       guint index)
{
    const wl_bundle *bundle = wl_bundle_at(grouping, index);
    const GArray *locations = wl_selection_stack(grouping->selection, bundle->stack);
    for (guint level = 0; level < locations->len; level++) {
        uint32_t number = g_array_index(locations, uint32_t, level);
        if (!wl_focus_has(focus, number))
            continue;
        const wl_location *location = wl_location_at(lines->profile, number);
        lines->is_generated = wl_module_of(lines->profile, location)->kind == WL_MODULE_JIT &&
                              location->class_name == WL_NO_VALUE;
        row *line = row_for(lines, location->file, location->line);
        line->self_ns += level == 0 ? bundle->weight : 0;
        line->total_ns += line->last_bundle == index ? 0 : bundle->weight;
        line->last_bundle = index;
        uint32_t module = wl_frame_at(lines->profile, location->frame)->module;
        bool has_text = line->text && (!line->text_module || line->text_module == module);
        if (!has_text &&
            wl_index_is_new(lines->sought, (uint64_t)location->file << 32 | location->line, module))
            add_text(lines, location);
    }
}

/* A line's times are those of all processes, so its text must be too. */
static const char *shown_text(const row *line)
{
    return line->is_disputed || line->lacks_text ? NULL : line->text;
}

static int in_reading_order(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    if (a->file != b->file)
        return a->path && b->path ? strcmp(a->path, b->path) : !a->path - !b->path;
    return (a->line > b->line) - (a->line < b->line);
}

static void add_notes(const listing *lines, const char *function, wl_report *report)
{
    const char *missing_path = NULL;
    const char *disputed_path = NULL;
    bool has_lines = false;
    for (guint i = 0; i < lines->rows->len; i++) {
        const row *line = &g_array_index(lines->rows, row, i);
        has_lines |= line->line != WL_NO_VALUE;
        if (line->line != WL_NO_VALUE && !line->text)
            missing_path = line->path;
        if (line->text && !shown_text(line))
            disputed_path = line->path;
    }
    if (lines->rows->len && !has_lines)
        wl_report_add_note(report, true, "no-lines", "%s has no line information. %s", function,
                           lines->is_generated
                               ? "Its runtime gives none; see the tree and callers views."
                               : "Build it with -g, install its debug symbols, or see its "
                                 "instructions in the asm view.");
    if (missing_path)
        wl_report_add_note(report, true, "source-missing",
                           "The result does not hold %s, and it is missing here or has changed "
                           "since the build. Point to it with --source-dir or --source-map.",
                           missing_path);
    if (disputed_path)
        wl_report_add_note(report, true, "source-differs",
                           "Several processes ran a %s, and it is not known to be the same file. "
                           "Choose one with --filter pid=PID.",
                           disputed_path);
    if (lines->stale_path)
        wl_report_add_note(report, true, "source-newer",
                           "%s is newer than the binary. If it was edited after the build, the "
                           "times are beside the wrong text; rebuild and record again.",
                           lines->stale_path);
}

static int rank_by_source(const wl_profile *profile, const wl_location *location)
{
    if (location->line == WL_NO_VALUE)
        return 0;
    return excerpt_for(profile, location) ? 2 : 1;
}

bool wl_view_source(const wl_profile *profile, const wl_query *query, wl_report *report,
                    GError **error)
{
    g_autoptr(wl_grouping) grouping = wl_grouping_new(profile, query, WL_EVENTS_CPU, NULL, "");
    g_autoptr(wl_focus) focus = wl_focus_new(grouping, query, rank_by_source, error);
    if (!focus)
        return false;
    g_autoptr(wl_index) index = wl_index_new(), sought = wl_index_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(row));
    listing lines = {profile, index, sought, rows, NULL, false};
    for (guint i = 0; i < grouping->bundles->len; i++)
        add_bundle(&lines, grouping, focus, i);
    g_array_sort(rows, in_reading_order);

    wl_table *table = wl_report_add_table(report, "lines", WL_LAYOUT_LISTING);
    WL_ADD_COLUMNS(table, columns);
    if (focus->name)
        wl_table_set_title(table, "Source of %s", focus->name);
    if (focus->picked)
        table->picked = g_string_chunk_insert(table->text, focus->picked);
    for (guint i = 0; i < rows->len; i++) {
        const row *line = &g_array_index(rows, row, i);
        wl_put_text(table, line->path);
        wl_put_value(table, line->line);
        wl_put_text(table, shown_text(line));
        wl_put_seconds(table, line->self_ns);
        wl_put_percent(table, line->self_ns, grouping->weight);
        wl_put_seconds(table, line->total_ns);
        wl_put_percent(table, line->total_ns, grouping->weight);
    }
    add_notes(&lines, focus->name, report);
    wl_focus_add_note(focus, report, "source here");
    return true;
}
