/* java.c: follows one JVM through a recording: finds it, connects, and polls its parts. */
#include "capture/note.h"
#include "collect/jit/class_path.h"
#include "collect/jit/gc_track.h"
#include "collect/jit/java_access.h"
#include "collect/jit/java_frames.h"
#include "collect/jit/java_threads.h"
#include "collect/jit/runtime.h"
#include "platform/clock.h"

/* A JVM starts its compilers some tens of milliseconds after its library is loaded. */
#define STARTING_NAP_NS (3 * WL_NS_PER_MS)
#define LONGEST_START_NS (2 * WL_NS_PER_S)
#define SHORTEST_RUNNING_NAP_NS (20 * WL_NS_PER_MS)
/* How long names are trusted when no counter tells that classes were unloaded. */
#define BLIND_TRUST_NS (200 * WL_NS_PER_MS)

enum {
    FIRST_VERSION_WITH_VIRTUAL_THREADS = 19,
    CALM_SHARE = 100,
    TOLERATED_EARLY_SHARE = 20, /* one sample in this many */
};

/* What was read from the JVM is checked again for each batch of samples; see wl_jvm_new_round. */
typedef enum {
    ROUND_OVER,
    ROUND_PUT_OFF,
    ROUND_OPEN,
} round_state;

typedef struct {
    wl_jit *jit;
    wl_recording *recording;
    wl_process *process;
    wl_module *library;
    uint64_t bias;
    uint64_t noticed_ns;
    uint64_t stirred_ns; /* when it last showed a new thread or unloaded classes */
    bool is_new;         /* it was started during the recording */
    bool is_tried;       /* `jvm` is NULL for good if it is now */
    wl_java_access *access;
    wl_jvm *jvm;
    /* These exist once it is ready. */
    wl_java_frames *frames;
    wl_java_threads *threads;
    wl_jvm_counters *counters;
    wl_class_path *class_path;
    wl_gc_track *gc_track;
    round_state round;
    bool has_counters;
    bool has_started; /* and made its counters */
    uint64_t unloaded_counter, safepoint_counter, unloadings, doubt_until_ns;
    uint64_t updated_ns;
    bool was_sampled; /* since then */
    /* Code compiled before DebugNonSafepoints was on has lines only at calls and loop ends. */
    uint64_t changed_flag;
    uint32_t last_early_compile;
    uint64_t compiled_samples, early_samples;
    bool is_innermost;    /* the walk in progress has met no compiled method yet */
    bool has_met_barrier; /* see real_return_address in walker.c */
} java;

static void note_native_only(const java *self, const char *code, const char *why)
{
    wl_put_note(self->recording->sink, WL_NOTE_WARNING, code,
                "The Java methods of %s (pid %u) have no names, because %s.", self->process->name,
                self->process->pid, why);
}

/* The executable segment lies as far from its place in the file as the whole library does. */
static uint64_t load_bias(const wl_elf_file *file, const wl_mapping_info *mapping)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(wl_elf_file_handle(file), i, &segment); i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            return mapping->start - mapping->offset - (segment.p_vaddr - segment.p_offset);
    return 0;
}

static void *notice(wl_jit *jit, wl_process *process, const wl_mapping_info *mapping,
                    wl_module *module)
{
    if (!wl_module_file(module) || !g_str_has_suffix(wl_module_path(module), "/libjvm.so"))
        return NULL;
    java *self = g_new0(java, 1);
    self->jit = jit;
    self->recording = wl_jit_recording(jit);
    self->process = process;
    self->library = module;
    self->bias = load_bias(wl_module_file(module), mapping);
    self->noticed_ns = self->stirred_ns = wl_now_ns();
    self->is_new = mapping->is_new;
    return self;
}

static bool is_chosen(const java *self)
{
    return self->process->is_target && self->recording->target->kind != WL_TARGET_SYSTEM;
}

static void open_jvm(java *self)
{
    if (!self->access)
        self->access = wl_java_access_new(self->recording, self->process, is_chosen(self));
    int memory = -1;
    self->is_tried = wl_java_access_take(self->access, &memory);
    if (memory >= 0)
        self->jvm = wl_jvm_new(memory, (wl_jvm_library){wl_module_file(self->library), self->bias});
}

/* Each compilation reads the flag once, and JVMTI agents switch the same thing while a JVM runs. */
static void ask_for_exact_lines(java *self, wl_jvm_flags flags)
{
    uint64_t flag = flags.debug_non_safepoints;
    if (wl_jvm_flag_is_on(self->jvm, flag)) {
        /* Another recorder has set it at some time, and may clear it at any. */
        self->last_early_compile = flags.has_asked_for_lines ? 0 : UINT32_MAX;
        return;
    }
    if (is_chosen(self) && self->recording->settings->jit_flags &&
        wl_jvm_set_flag(self->jvm, flag, true))
        self->changed_flag = flag;
    uint64_t compiles = wl_jvm_counter(self->counters, "sun.ci.totalCompiles");
    self->last_early_compile = UINT32_MAX;
    if (self->changed_flag && (compiles || self->is_new))
        self->last_early_compile = (uint32_t)wl_jvm_word(self->jvm, compiles);
}

static void set_up(java *self)
{
    wl_module *module = wl_modules_add_jit(self->recording->modules, WL_JAVA_MODULE);
    wl_jvm_flags flags = wl_jvm_find_flags(self->jvm);
    self->counters = wl_jvm_counters_new(self->jvm);
    self->has_counters = wl_jvm_flag_is_on(self->jvm, flags.counters);
    wl_jvm_counters_update(self->counters);
    uint64_t started = wl_jvm_counter(self->counters, "sun.rt.createVmBeginTime");
    uint64_t started_ms = started && !self->is_new ? wl_jvm_word(self->jvm, started) : 0;
    if (started_ms)
        wl_module_set_start(module, started_ms * WL_NS_PER_MS);
    ask_for_exact_lines(self, flags);
    self->frames = wl_java_frames_new(self->jit, module, self->jvm);
    self->threads = wl_java_threads_new(self->recording->tasks, self->process, self->jvm, flags);
    self->class_path = wl_class_path_new(self->jit, module, self->process->pid,
                                         wl_module_path(self->library), self->counters);
    wl_jvm_new_round(self->jvm, wl_now_ns(), false);
    if (!self->is_new && self->last_early_compile && is_chosen(self))
        self->early_samples = self->compiled_samples = UINT32_MAX; /* always worth a warning */
}

static bool is_ready(java *self)
{
    if (!self->is_tried)
        open_jvm(self);
    if (self->frames || !self->jvm)
        return self->frames != NULL;
    g_autoptr(GError) error = NULL;
    wl_jvm_status status = wl_jvm_connect(self->jvm, &error);
    if (status == WL_JVM_READY)
        set_up(self);
    if (status == WL_JVM_UNKNOWN) {
        note_native_only(self, "jvm-unknown", error->message);
        g_clear_pointer(&self->jvm, wl_jvm_free);
    }
    return status == WL_JVM_READY;
}

static const wl_code_site *site_at(void *state, uint64_t address, uint64_t time_ns G_GNUC_UNUSED)
{
    static const wl_code_site generated = {.rule.kind = WL_RULE_RUNTIME};
    java *self = state;
    return is_ready(self) && wl_jvm_holds_code(self->jvm, address) ? &generated : NULL;
}

static wl_walk_status step(void *state, const wl_step *next)
{
    java *self = state;
    wl_java_code *code = NULL;
    wl_walk_status status = wl_java_frames_step(self->frames, next, &code);
    bool is_compiled = code && code->kind == WL_JAVA_COMPILED;
    if (code && self->is_innermost && (is_compiled || next->was_interrupted)) {
        self->compiled_samples += is_compiled;
        self->early_samples += is_compiled && code->blob.compile_id <= self->last_early_compile;
        wl_java_frames_count(self->frames, code);
    }
    self->has_met_barrier |= !code && status == WL_WALK_NO_RULES;
    self->is_innermost &= code && code->kind == WL_JAVA_STUB;
    return status;
}

/* A number that grows when methods may have been freed. No counter tells of those that an agent
 * has replaced, but they go at a safepoint, whose time is added as it ends. */
static uint64_t count_unloadings(const java *self)
{
    if (!self->unloaded_counter)
        return 0;
    const wl_jvm *jvm = self->jvm;
    bool can_redefine = wl_memory_uint(jvm->memory, jvm->layout.can_redefine, 1);
    return wl_jvm_word(jvm, self->unloaded_counter) +
           (can_redefine ? wl_jvm_word(jvm, self->safepoint_counter) : 0);
}

/* A class that is gone stays readable until its memory is used again. So names remain in doubt
 * until no more samples can come from before the unloading. */
static void start_round(java *self, uint64_t time_ns)
{
    uint64_t unloadings = count_unloadings(self);
    uint64_t now_ns = wl_now_ns();
    if (unloadings > self->unloadings)
        self->doubt_until_ns = self->stirred_ns = now_ns;
    self->unloadings = unloadings;
    bool is_blind = !self->unloaded_counter && now_ns > self->jvm->unloaded_ns + BLIND_TRUST_NS;
    wl_jvm_new_round(self->jvm, now_ns, self->doubt_until_ns || is_blind);
    if (time_ns > self->doubt_until_ns)
        self->doubt_until_ns = 0;
    self->round = ROUND_OPEN;
}

/* It is collections that free classes and code. So for samples from before the last one, what we
 * remember is truer than what the JVM's memory holds now. */
static void start_round_if_due(java *self, uint64_t time_ns)
{
    if (self->round == ROUND_OVER && self->gc_track)
        wl_gc_track_poll(self->gc_track, time_ns);
    if (self->round == ROUND_OVER)
        self->round = ROUND_PUT_OFF;
    if (self->round == ROUND_PUT_OFF &&
        (!self->gc_track || time_ns >= wl_gc_track_last_end_ns(self->gc_track)))
        start_round(self, time_ns);
}

static void see_thread(void *state, wl_thread *thread, uint64_t time_ns)
{
    java *self = state;
    self->is_innermost = self->was_sampled = true;
    if (!self->frames)
        return;
    if (!thread->named_ns)
        self->stirred_ns = time_ns;
    start_round_if_due(self, time_ns);
    wl_java_threads_see(self->threads, thread, time_ns);
}

static void wait_for_start(java *self)
{
    wl_jvm_counters_update(self->counters);
    if (self->has_counters &&
        !wl_jvm_word(self->jvm, wl_jvm_counter(self->counters, "sun.rt.createVmEndTime")))
        return;
    self->has_started = true;
    self->unloaded_counter = wl_jvm_counter(self->counters, "java.cls.unloadedClasses");
    self->safepoint_counter = wl_jvm_counter(self->counters, "sun.rt.safepointTime");
    self->updated_ns = 0;
    if (self->process->is_target)
        self->gc_track = wl_gc_track_new(self->recording, self->process, self->jvm, self->counters,
                                         self->is_new);
}

static void poll_jvm(java *self, uint64_t now_ns)
{
    if (!self->has_started)
        wait_for_start(self);
    if (self->was_sampled)
        wl_class_path_update(self->class_path, now_ns);
    if (self->was_sampled && now_ns > self->updated_ns + WL_NS_PER_S) {
        self->updated_ns = now_ns;
        self->was_sampled = false;
    }
    if (self->round == ROUND_PUT_OFF)
        start_round(self, now_ns);
    self->round = ROUND_OVER;
    wl_java_threads_rename(self->threads, now_ns);
    if (self->gc_track)
        wl_gc_track_poll(self->gc_track, now_ns);
}

/* What a JVM first shows within a nap of its end may be gone before we read it. But waking up is
 * most of what a steady JVM costs us, so naps grow while it stays the same. */
static uint64_t running_nap_ns(const java *self, uint64_t now_ns)
{
    uint64_t nap_ns = (now_ns - MIN(self->stirred_ns, now_ns)) / CALM_SHARE;
    if (self->gc_track)
        nap_ns = MIN(nap_ns, wl_gc_track_interval_ns(self->gc_track) / 2);
    return MAX(nap_ns, SHORTEST_RUNNING_NAP_NS);
}

static uint64_t after_drain(void *state, uint64_t now_ns)
{
    java *self = state;
    if ((self->process->is_target || self->was_sampled) && is_ready(self))
        poll_jvm(self, now_ns);
    if (!self->jvm || !is_chosen(self))
        return WL_NO_HURRY;
    if (!self->frames && now_ns < self->noticed_ns + LONGEST_START_NS)
        return STARTING_NAP_NS;
    if (wl_settings_watch_power(self->recording->settings))
        return WL_NO_HURRY;
    return running_nap_ns(self, now_ns);
}

static void note_early_code(const java *self)
{
    if (self->early_samples * TOLERATED_EARLY_SHARE <= self->compiled_samples)
        return;
    wl_put_note(self->recording->sink, WL_NOTE_WARNING, "jvm-lines-approximate",
                "In Java code that was compiled %s, lines and inlined methods are approximate: "
                "time may show on a neighbour. For exact lines, %s start the JVM with "
                "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.",
                self->changed_flag ? "before wattline found the JVM" : "by the JVM as it is set up",
                self->is_new ? "" : "let wattline launch the program, or");
}

static void close_java(void *state, uint64_t now_ns)
{
    java *self = state;
    if (self->changed_flag)
        wl_jvm_set_flag(self->jvm, self->changed_flag, false);
    note_early_code(self);
    if (self->has_met_barrier && self->jvm->version >= FIRST_VERSION_WITH_VIRTUAL_THREADS)
        wl_put_note(self->recording->sink, WL_NOTE_INFO, "jvm-virtual-threads",
                    "A virtual thread that resumes leaves its outer calls on the Java heap until "
                    "it returns to them, so its stack is incomplete until then.");
    if (self->threads)
        wl_java_threads_rename(self->threads, UINT64_MAX / 2);
    if (self->gc_track)
        wl_gc_track_close(self->gc_track, now_ns);
    g_clear_pointer(&self->class_path, wl_class_path_free);
    g_clear_pointer(&self->counters, wl_jvm_counters_free);
    g_clear_pointer(&self->threads, wl_java_threads_free);
    g_clear_pointer(&self->frames, wl_java_frames_free);
    g_clear_pointer(&self->jvm, wl_jvm_free);
    g_clear_pointer(&self->access, wl_java_access_free);
    g_free(self);
}

const wl_runtime wl_runtime_java = {notice,     NULL,        site_at,    step,
                                    see_thread, after_drain, close_java, NULL};
