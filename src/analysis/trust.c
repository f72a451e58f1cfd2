/* trust.c: how far a result can be trusted. */
#include "analysis/trust.h"

#include <inttypes.h>

#include "base/suggest.h"
#include "profile/selection.h"

enum {
    FEW_SAMPLES = 100,
    MOST_NOTES_ALIKE = 5,
    /* Shares of the whole, in percent, from which a flaw gets a note. */
    NOTABLE_INCOMPLETE_PCT = 1,
    NOTABLE_UNNAMED_PCT = 10,
    NOTABLE_UNSAMPLED_PCT = 3,
    NOTABLE_UNSEEN_PCT = 5,
    NOTABLE_NS = 20 * 1000 * 1000,
};

static const struct {
    const char *reason;
    const char *explanation;
} cuts[] = {
    {WL_CUT_TOO_DEEP, "were deeper than the part of the stack that a sample copies (the knob "
                      "stack-size, at most 64 KB)"},
    {WL_CUT_UNREADABLE, "led to stack memory that could not be copied, such as a signal handler's "
                        "own stack or a page that was just being faulted in"},
    {WL_CUT_NO_RULES, "led through generated code, a binary that was gone before it could be "
                      "opened, or code built without unwind tables and frame pointers"},
    {WL_CUT_BAD_FRAME, "led to something that is not a frame, as the stacks of coroutines do"},
    {WL_CUT_OTHER_ABI, "are of 32-bit processes, which are not unwound"},
};

bool wl_has_stacks(const wl_profile *profile)
{
    for (guint i = 1; i < profile->modules->len; i++) {
        const wl_profile_module *module = wl_module_at(profile, i);
        if (module->kind == WL_MODULE_CUT &&
            strcmp(wl_profile_text(profile, module->path), WL_CUT_STACKS_OFF) == 0)
            return false;
    }
    return true;
}

static uint32_t heaviest_module(const GArray *weights)
{
    uint32_t heaviest = 0;
    for (guint i = 1; i < weights->len; i++)
        if (g_array_index(weights, uint64_t, i) > g_array_index(weights, uint64_t, heaviest))
            heaviest = i;
    return heaviest;
}

static GArray *weight_by_module(const wl_profile *profile)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint64_t)), profile->modules->len);
}

wl_coverage wl_measure_coverage(const wl_profile *profile, const wl_query *query)
{
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    g_autoptr(GArray) cut = weight_by_module(profile), unnamed = weight_by_module(profile);
    wl_coverage coverage = {0};
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, WL_EVENTS_CPU, &position, &event);) {
        uint32_t root = wl_stack_at(profile, event.stack)->root_module;
        wl_module_kind kind = wl_module_at(profile, root)->kind;
        coverage.cpu_ns += event.weight;
        if (kind == WL_MODULE_HIDDEN_KERNEL || kind == WL_MODULE_UNSAMPLED) {
            *(kind == WL_MODULE_UNSAMPLED ? &coverage.unsampled_ns : &coverage.hidden_kernel_ns) +=
                event.weight;
            continue;
        }
        coverage.samples += event.count;
        coverage.sampled_ns += event.weight;
        *(kind == WL_MODULE_CUT ? &g_array_index(cut, uint64_t, root)
                                : &coverage.complete_samples) += event.count;
        const wl_location *leaf =
            wl_location_at(profile, wl_selection_leaf(selection, event.stack));
        uint32_t module = wl_frame_at(profile, leaf->frame)->module;
        *(leaf->has_real_name ? &coverage.named_ns : &g_array_index(unnamed, uint64_t, module)) +=
            event.weight;
    }
    if (!wl_has_stacks(profile))
        coverage.complete_samples = WL_UNKNOWN;
    coverage.commonest_cut = heaviest_module(cut);
    coverage.least_named_module = heaviest_module(unnamed);
    return coverage;
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void note_incomplete(wl_report *report, const wl_profile *profile,
                            const wl_coverage *coverage)
{
    if (coverage->complete_samples == WL_UNKNOWN) {
        wl_report_add_note(report, false, "stacks-off",
                           "Stacks were not recorded, so callers and total times are unknown.");
        return;
    }
    double share = percent(coverage->samples - coverage->complete_samples, coverage->samples);
    if (share < NOTABLE_INCOMPLETE_PCT)
        return;
    const char *reason =
        wl_profile_text(profile, wl_module_at(profile, coverage->commonest_cut)->path);
    const char *explanation = "could not be followed";
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++)
        if (strcmp(cuts[i].reason, reason) == 0)
            explanation = cuts[i].explanation;
    wl_report_add_note(report, true, "incomplete-stacks",
                       "%.1f%% of the stacks are incomplete, so outer functions' totals are too "
                       "low; the rest is under [incomplete stack]. Most of them %s.",
                       share, explanation);
}

static void note_unnamed(wl_report *report, const wl_profile *profile, const wl_coverage *coverage)
{
    double share = percent(coverage->sampled_ns - coverage->named_ns, coverage->sampled_ns);
    const wl_profile_module *module = wl_module_at(profile, coverage->least_named_module);
    if (share < NOTABLE_UNNAMED_PCT || !coverage->least_named_module)
        return;
    wl_report_add_note(report, false, "unnamed",
                       "%.0f%% of the sampled time is in code without names, most of it in %s.%s",
                       share, wl_profile_text(profile, module->name),
                       module->kind == WL_MODULE_FILE
                           ? " For names, install its debug symbols, or use --symbol-dir or "
                             "--debuginfod."
                           : "");
}

static void note_missed_time(wl_report *report, const wl_profile *profile,
                             const wl_coverage *coverage)
{
    if (percent(coverage->unsampled_ns, coverage->cpu_ns) >= NOTABLE_UNSAMPLED_PCT &&
        coverage->unsampled_ns >= NOTABLE_NS)
        wl_report_add_note(report, false, "unsampled",
                           "%.0f%% of the CPU time is in the row [unsampled]: threads that ran too "
                           "briefly for a sample. A higher rate (-F) catches more of it.",
                           percent(coverage->unsampled_ns, coverage->cpu_ns));
    uint64_t accounted_ns = wl_profile_stat(profile, WL_STAT_ACCOUNTED_CPU_NS);
    uint64_t seen_ns = 0;
    const GArray *events = profile->events[WL_EVENTS_CPU];
    for (guint i = 0; i < events->len; i++)
        seen_ns += g_array_index(events, wl_event, i).weight;
    if (accounted_ns != WL_UNKNOWN && accounted_ns > seen_ns + NOTABLE_NS &&
        percent(accounted_ns - seen_ns, accounted_ns) >= NOTABLE_UNSEEN_PCT)
        wl_report_add_note(report, true, "unseen-time",
                           "The kernel counted %.2f s of CPU time for the command, but only %.2f s "
                           "could be seen. The last moments of each process and setuid programs "
                           "are out of sight; --system, as root, shows them.",
                           (double)accounted_ns / 1e9, (double)seen_ns / 1e9);
}

static void note_mistyped_filters(wl_report *report, const wl_profile *profile,
                                  const wl_query *query)
{
    for (guint i = 0; i < query->filters->len; i++) {
        const wl_filter *filter = &g_array_index(query->filters, wl_filter, i);
        const char *meant = filter->key->kind == WL_KEY_NUMBER || strchr(filter->pattern, '*')
                                ? NULL
                                : wl_suggest(filter->pattern, profile->texts);
        if (meant && strcmp(meant, filter->pattern) != 0)
            wl_report_add_note(report, false, "suggestion",
                               "Nothing is called '%s'; did you mean '%s'?", filter->pattern,
                               meant);
    }
}

static void note_amount(wl_report *report, const wl_profile *profile, const wl_query *query,
                        const wl_coverage *coverage)
{
    bool is_narrowed = query->filters->len || query->from_ns || query->to_ns != UINT64_MAX;
    if (is_narrowed && coverage->cpu_ns == 0)
        note_mistyped_filters(report, profile, query);
    if (is_narrowed && coverage->cpu_ns == 0)
        wl_report_add_note(report, true, "nothing-chosen",
                           "No sample fits the filter and the time range; the run lasted %.2f s. "
                           "A filter on function, module, file or line tests where a sample was "
                           "taken; stack=FUNCTION also takes in what a function calls.",
                           (double)profile->elapsed_ns / 1e9);
    else if (coverage->samples < FEW_SAMPLES)
        wl_report_add_note(report, false, "few-samples",
                           "Shares are rough, because there are few samples (%" PRIu64
                           "). Record more CPU time, or use a higher rate (-F).",
                           coverage->samples);
}

/* Notes about one kind of data, by the start of their code, and the views that they bear on. The
 * summary has them all. */
static const struct {
    const char *code;
    const char *views;
} topics[] = {
    {"meter-", "energy"},
    {"battery-", "energy"},
    {"sensor-", "platform"},
    {"no-frequencies", "frequency"},
    {"frequency-", "frequency energy"},
    {"no-samples", "hotspots tree callers source asm energy"},
    {"tracing-denied", "idle frequency wakeups energy"},
};

static bool bears_on(const char *code, const char *view)
{
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        if (g_str_has_prefix(code, topics[i].code))
            return strcmp(view, "summary") == 0 || strstr(topics[i].views, view);
    return true;
}

/* A build or a test run can have the same thing to say of hundreds of binaries. */
static void add_stored_notes(wl_report *report, const wl_profile *profile)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < profile->notes->len; i++) {
        const wl_profile_note *note = &g_array_index(profile->notes, wl_profile_note, i);
        const char *code = wl_profile_text(profile, note->code);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, code)) + 1;
        g_hash_table_insert(counts, (void *)code, GUINT_TO_POINTER(count));
        if (bears_on(code, report->view) && count <= MOST_NOTES_ALIKE + 1)
            wl_report_add_note(
                report, note->level == WL_NOTE_WARNING, code, "%s%s",
                wl_profile_text(profile, note->text),
                count > MOST_NOTES_ALIKE ? " Any further notes of this kind are left out." : "");
    }
}

void wl_add_recording_notes(wl_report *report, const wl_profile *profile)
{
    if (profile->is_truncated)
        wl_report_add_note(report, true, "truncated",
                           "This recording was cut off after %.1f s, or is still being written.",
                           (double)profile->elapsed_ns / 1e9);
    uint64_t lost = wl_profile_stat(profile, WL_STAT_LOST);
    if (lost && lost != WL_UNKNOWN)
        wl_report_add_note(
            report, true, "lost-samples",
            "%" PRIu64 " samples or other events were lost because the recorder "
            "fell behind, so times and counts are too low.%s",
            lost,
            wl_profile_property(profile, WL_PROPERTY_NAMES)
                ? " Use -k stacks=off, a smaller stack-size, or for samples a lower rate (-F)."
                : "");
    add_stored_notes(report, profile);
}

void wl_add_coverage_notes(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    if (!wl_profile_property(profile, WL_PROPERTY_SAMPLER))
        return;
    wl_coverage coverage = wl_measure_coverage(profile, query);
    note_incomplete(report, profile, &coverage);
    note_missed_time(report, profile, &coverage);
    note_unnamed(report, profile, &coverage);
    note_amount(report, profile, query, &coverage);
}
