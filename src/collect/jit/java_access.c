/* java_access.c: opens a JVM's memory, with the JVM's consent where Yama asks for that.
 *
 * A thread of its own deals with the JVM, so that a slow one does not hold up the rings. */
#include "collect/jit/java_access.h"

#include <errno.h>

#include "capture/note.h"
#include "hotspot/attach_agent.h"
#include "platform/clock.h"
#include "platform/process_memory.h"
#include "platform/sysfs.h"

#define PATIENCE_NS (4 * WL_NS_PER_S)
/* A recording that has not begun waits this long, so that its first samples have names. */
#define HEAD_START_NS (200 * WL_NS_PER_MS)
#define TOLERATED_DELAY_NS (250 * WL_NS_PER_MS)

enum {
    /* Values of kernel.yama.ptrace_scope. */
    YAMA_BY_CONSENT = 1,
    YAMA_FOR_NOBODY = 3,
};

struct wl_java_access {
    wl_recording *recording;
    const wl_process *process;
    uint32_t pid;
    uint64_t asked_ns;
    GThread *asker;    /* NULL unless the JVM is being asked; owns the two last fields till done */
    GAsyncQueue *done; /* gets one item */
    wl_fd memory;
    GError *error;
};

static void note_denied(const wl_java_access *self, const char *cause, const char *remedy)
{
    wl_put_note(self->recording->sink, WL_NOTE_WARNING, "jvm-denied",
                "The Java methods of %s (pid %u) have no names, because its memory may not be "
                "read: %s. %s.",
                self->process->name, self->pid, cause, remedy);
}

static void note_no_consent(const wl_java_access *self, const char *why)
{
    g_autofree char *cause = g_strdup_printf(
        "with kernel.yama.ptrace_scope at 1 that takes the JVM's consent, and %s", why);
    note_denied(self, cause, "Let wattline start the JVM, or run wattline as root");
}

static void *ask(void *context)
{
    wl_java_access *self = context;
    self->memory = wl_attach_open_memory(self->pid, self->asked_ns + PATIENCE_NS, &self->error);
    g_async_queue_push(self->done, self);
    return NULL;
}

static void handle_denial(wl_java_access *self, bool is_chosen)
{
    int64_t scope = 0;
    wl_sysfs_int(&scope, "", "/proc/sys/kernel/yama/ptrace_scope");
    if (scope >= YAMA_FOR_NOBODY)
        note_denied(self, "kernel.yama.ptrace_scope is 3", "Boot with a lower value");
    else if (scope > YAMA_BY_CONSENT)
        note_denied(self, "kernel.yama.ptrace_scope is 2", "Run wattline as root");
    else if (scope < YAMA_BY_CONSENT)
        note_denied(self, "that takes the right to trace it",
                    "Run wattline as root, with CAP_SYS_PTRACE");
    else if (!is_chosen)
        note_no_consent(self, "only a JVM that is recorded with -p is asked");
    else if (!self->recording->settings->jit_flags)
        note_no_consent(self, "with the knob jit-flags off it is not asked");
    else
        self->asker = g_thread_new("jvm-attach", ask, self);
}

wl_java_access *wl_java_access_new(wl_recording *recording, const wl_process *process,
                                   bool is_chosen)
{
    wl_java_access *self = g_new(wl_java_access, 1);
    *self = (wl_java_access){.recording = recording,
                             .process = process,
                             .pid = process->pid,
                             .asked_ns = wl_now_ns(),
                             .done = g_async_queue_new()};
    self->memory = wl_memory_open(self->pid);
    if (self->memory < 0 && (errno == EACCES || errno == EPERM))
        handle_denial(self, is_chosen);
    return self;
}

static void finish_asking(wl_java_access *self)
{
    if (self->asker)
        g_thread_join(g_steal_pointer(&self->asker));
    if (self->error)
        note_no_consent(self, self->error->message);
    g_clear_error(&self->error);
}

static void note_if_late(const wl_java_access *self)
{
    uint64_t now_ns = wl_now_ns();
    uint64_t since_ns = MAX(self->asked_ns, self->recording->start_ns);
    if (now_ns > since_ns && now_ns - since_ns > TOLERATED_DELAY_NS)
        wl_put_note(self->recording->sink, WL_NOTE_WARNING, "jvm-consent-late",
                    "The Java methods of %s (pid %u) have no names for the first %.1f s, which the "
                    "JVM took to consent to being read. Delay the recording with -s.",
                    self->process->name, self->pid, (double)(now_ns - since_ns) / WL_NS_PER_S);
}

bool wl_java_access_take(wl_java_access *access, int *memory)
{
    if (access->asker && !g_async_queue_try_pop(access->done)) {
        access->recording->is_start_held |= wl_now_ns() < access->asked_ns + HEAD_START_NS;
        return false;
    }
    if (access->asker && access->memory >= 0)
        note_if_late(access);
    finish_asking(access);
    *memory = g_steal_fd(&access->memory);
    return true;
}

void wl_java_access_free(wl_java_access *access)
{
    bool is_late = access->asker;
    finish_asking(access);
    if (is_late && access->memory >= 0)
        note_no_consent(access, "that came after the recording had ended");
    wl_fd_clear(&access->memory);
    g_async_queue_unref(access->done);
    g_free(access);
}
