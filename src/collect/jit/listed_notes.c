/* listed_notes.c: the notes about perf maps and jitdumps. */
#include "collect/jit/listed_notes.h"

#include <inttypes.h>

#include "capture/note.h"
#include "collect/jit/node_flags.h"

/* NULL if all is well. The caller frees it. */
static char *describe_damage(const wl_process *process, wl_listing_state state)
{
    if (state.is_lost)
        return g_strdup_printf("cannot be read past its first %" PRIu64 " entries",
                               state.good_entries + state.bad_entries);
    if (state.bad_entries)
        return g_strdup_printf("is malformed in %" PRIu64 " of its %" PRIu64 " entries",
                               state.bad_entries, state.good_entries + state.bad_entries);
    /* A process that still runs may have the rest in its buffer. */
    if (state.has_partial_entry && (!process->live_threads || !state.good_entries))
        return g_strdup("ends in the middle of an entry");
    return NULL;
}

void wl_note_listing_file(wl_sink sink, const wl_process *process, const char *path,
                          const char *refusal, wl_listing_state state)
{
    g_autofree char *damage = describe_damage(process, state);
    if (refusal)
        wl_put_note(sink, WL_NOTE_WARNING, "jit-file-refused",
                    "%s was not read (%s), so code that %s (pid %u) generated may have no names. "
                    "Remove that file, let the program write its own, and record as the "
                    "program's user or as root.",
                    path, refusal, process->name, process->pid);
    else if (state.is_too_long)
        wl_put_note(sink, WL_NOTE_WARNING, "jit-file-too-long",
                    "%s has more than the %d entries that are read, so from then on code that %s "
                    "(pid %u) generated has no names. Restart the program, and record sooner.",
                    path, WL_LISTING_MOST_ENTRIES, process->name, process->pid);
    else if (damage)
        wl_put_note(sink, WL_NOTE_WARNING, "jit-file-malformed",
                    "%s %s, so some code that %s (pid %u) generated may have no name, or that of "
                    "earlier code. Check that the program writes whole entries, one at a time.",
                    path, damage, process->name, process->pid);
}

static const char *node_remedy(const wl_recording *recording)
{
    if (recording->target->kind != WL_TARGET_COMMAND)
        return "Let wattline launch the program, or start it with";
    if (!recording->settings->jit_flags)
        return "Leave the knob jit-flags on, or start it with";
    if (recording->target->has_our_node_options)
        return "Let the command pass NODE_OPTIONS on to Node, or start it with";
    return "wattline asks for them only if /tmp and the working directory can be written, no "
           "other user's perf-PID.map is in the way, and the command has neither --jitless nor a "
           "snapshot. Mend that, or start it (and build its snapshot) with";
}

void wl_note_nothing_listed(const wl_recording *recording, wl_language language)
{
    if (language == WL_LANGUAGE_NODE)
        wl_put_note(recording->sink, WL_NOTE_WARNING, "node-unnamed",
                    "JavaScript functions have no names, because Node did not list them. %s "
                    "'node " WL_NODE_FLAGS "'.",
                    node_remedy(recording));
    else if (language == WL_LANGUAGE_PYTHON)
        wl_put_note(recording->sink, WL_NOTE_INFO, "python-unnamed",
                    "Python functions are not shown, only the interpreter's own. To see them, "
                    "start it as 'python -X perf', or set PYTHONPERFSUPPORT=1. That slows calls "
                    "and limits recursion, so wattline does not do it for you.");
}

void wl_note_no_javascript_lines(wl_sink sink)
{
    wl_put_note(sink, WL_NOTE_INFO, "node-first-lines",
                "JavaScript that Node had not optimised, or whose memory could not be read, has "
                "its time on the line where its function begins. Node optimises a function once it "
                "has run for a while.");
}
