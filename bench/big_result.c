/* big_result.c: writes a large, made-up result, to time reports and the browser UI with.
 *
 *     cc -O2 -o big_result bench/big_result.c -lzstd && ./big_result SAMPLES EVENTS OUT.wlp
 *
 * A server's 16 threads run on 8 CPUs. EVENTS are sleep states, frequencies and wake-ups. The same
 * arguments give the same file; docs/file-format.md has the encoding. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MS 1000000ULL
#define START_NS (1000 * MS)

enum {
    PROPERTY = 1,
    STAT = 2,
    CLOCK = 4,
    START = 5,
    END = 6,
    LABEL = 7,
    PROCESS = 8,
    THREAD = 9,
    MODULE = 10,
    FRAME = 11,
    STACK = 12,
    SAMPLE = 13,
    SOURCE_FILE = 15,
    FUNCTION = 16,
    NAMES = 17,
    TRACK = 21,
    SPAN = 22,
    WAKEUP = 23,
    RECORD_TYPES,
};

enum {
    CPUS = 8,
    THREADS = 16,
    FUNCTIONS = 400,
    FRAMES = FUNCTIONS * 4,
    STACKS = 4000,
    TIMER_STACKS = 20,
    /* Tracks 1 to CPUS are sleep states, and the next CPUS are frequencies. */
    METER = 2 * CPUS + 1,
    THERMOMETER,
    FRAME_BYTES = 1 << 20,
    RECORD_BYTES = 127, /* so that a record's size takes one byte */
};

enum {
    CPU_CLOCK = 1,
    ACTIVE,
    C1,
    C6,
    TIMER,
    IRQ,
    IPI
};
/* Each cause's source is three labels after it. */
static const char *const labels[] = {"cpu-clock", "active", "C1",        "C6",   "timer",
                                     "irq",       "ipi",    "nanosleep", "eth0", "reschedule"};

typedef struct {
    FILE *file;
    uint8_t bytes[FRAME_BYTES + 2 * RECORD_BYTES];
    size_t size;
    uint64_t last_ns[RECORD_TYPES];
    uint64_t seed;
} writer;

static void fail(const char *what)
{
    perror(what);
    exit(1);
}

static void flush(writer *out)
{
    size_t room = ZSTD_compressBound(out->size);
    void *packed = malloc(room);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!packed || !context)
        fail("big_result");
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, packed, room, out->bytes, out->size);
    if (ZSTD_isError(size) || fwrite(packed, 1, size, out->file) != size)
        fail("big_result: cannot write");
    ZSTD_freeCCtx(context);
    free(packed);
    out->size = 0;
    memset(out->last_ns, 0, sizeof out->last_ns);
}

static void put_number(writer *out, uint64_t number)
{
    for (; number > 127; number >>= 7)
        out->bytes[out->size++] = (uint8_t)(number | 128);
    out->bytes[out->size++] = (uint8_t)number;
}

/* A letter of `layout` for each field: n a number, t a time, s the next of the texts. */
static void put(writer *out, int type, const char *layout, const uint64_t *numbers,
                const char *const *texts)
{
    out->bytes[out->size] = (uint8_t)type;
    size_t start = out->size += 2;
    for (; *layout; layout++) {
        if (*layout == 's') {
            size_t size = strlen(*texts) + 1;
            memcpy(out->bytes + out->size, *texts++, size);
            out->size += size;
        } else if (*layout == 't') {
            uint64_t step = *numbers - out->last_ns[type];
            put_number(out, step << 1 ^ -(step >> 63));
            out->last_ns[type] = *numbers++;
        } else {
            put_number(out, *numbers++);
        }
    }
    out->bytes[start - 1] = (uint8_t)(out->size - start);
    if (out->size >= FRAME_BYTES)
        flush(out);
}
#define NUMBERS(...) ((const uint64_t[]){__VA_ARGS__})
#define TEXTS(...) ((const char *const[]){__VA_ARGS__})

static uint64_t below(writer *out, uint64_t limit)
{
    out->seed = out->seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (out->seed >> 24) % limit;
}

/* As in real programs, a few are very common and most are rare. */
static uint64_t skewed(writer *out, uint64_t limit)
{
    return below(out, below(out, below(out, limit) + 1) + 1);
}

static void put_code(writer *out)
{
    static const char *const verbs[] = {"parse", "hash", "encode", "merge", "scan", "copy", "send"};
    static const char *const nouns[] = {"request", "row", "block", "index", "page"};
    put(out, MODULE, "nssnn", NUMBERS(0, 0, 0), TEXTS("/opt/example/server", ""));
    put(out, MODULE, "nssnn", NUMBERS(0, 0, 0), TEXTS("/opt/example/libstore.so", ""));
    put(out, SOURCE_FILE, "s", NULL, TEXTS("/opt/example/server.c"));
    for (uint64_t i = 0; i < FUNCTIONS; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_%s_%d", verbs[i % COUNT(verbs)], nouns[i % COUNT(nouns)],
                 (int)i);
        put(out, FUNCTION, "snnn", NUMBERS(0, 1, 10 * i + 1), TEXTS(i ? name : "main"));
    }
    for (uint64_t i = 0; i < FRAMES; i++) {
        uint64_t function = i % FUNCTIONS;
        put(out, FRAME, "nn", NUMBERS(1 + (function % 3 == 2), 4096 + 16 * i), NULL);
        put(out, NAMES, "nnnnn",
            NUMBERS(i + 1, 3, function + 1, 1, 10 * function + 2 + i / FUNCTIONS), NULL);
    }
    put(out, STACK, "nnn", NUMBERS(0, 1, 1), NULL);
    for (uint64_t i = 1; i < STACKS; i++)
        put(out, STACK, "nnn",
            NUMBERS(1 + i / 3 + below(out, i / 3 + 1), 1, 2 + below(out, FRAMES - 1)), NULL);
}

static void put_machine(writer *out)
{
    put(out, PROPERTY, "ss", NULL, TEXTS("target", "server (made up)"));
    put(out, PROPERTY, "ss", NULL, TEXTS("analysis", "energy"));
    put(out, PROPERTY, "ss", NULL, TEXTS("sampler", "cpu-clock"));
    put(out, STAT, "sn", NUMBERS(CPUS), TEXTS("cpus"));
    put(out, STAT, "sn", NUMBERS(MS), TEXTS("sample_period_ns"));
    put(out, STAT, "sn", NUMBERS(MS), TEXTS("shallow_sleep_ns"));
    put(out, CLOCK, "nnn", NUMBERS(START_NS, START_NS, 0), NULL);
    put(out, START, "n", NUMBERS(START_NS), NULL);
    for (size_t i = 0; i < COUNT(labels); i++)
        put(out, LABEL, "s", NULL, &labels[i]);
    put(out, PROCESS, "nnsn", NUMBERS(1, 1001, 0), TEXTS("server"));
    for (uint64_t i = 1; i <= THREADS; i++)
        put(out, THREAD, "nnns", NUMBERS(i, 1, 1000 + i), TEXTS(i == 1 ? "server" : "worker"));
    for (uint64_t kind = 1; kind <= 2; kind++)
        for (uint64_t cpu = 0; cpu < CPUS; cpu++)
            put(out, TRACK, "nsnss", NUMBERS(kind, cpu + 1), TEXTS("cpu", "made up", ""));
    put(out, TRACK, "nsnss", NUMBERS(4, 0), TEXTS("package-0", "made up", "package"));
    put(out, TRACK, "nsnss", NUMBERS(7, 0), TEXTS("x86_pkg_temp", "made up", ""));
}

/* Fields that can be unknown hold one more than their value. */
static void put_span(writer *out, uint64_t time_ns, uint64_t duration_ns, uint64_t track,
                     uint64_t state, uint64_t number)
{
    put(out, SPAN, "tnnnnnn",
        NUMBERS(time_ns, duration_ns, track, state, number + 1, duration_ns + 1, 2), NULL);
}

/* Four events: a CPU wakes, works at some frequency, and sleeps. Returns the time it was busy. */
static uint64_t put_cycle(writer *out, uint64_t cpu, uint64_t time_ns, uint64_t duration_ns)
{
    uint64_t load = 2 + time_ns / (5000 * MS) % 3 * 2; /* in tenths; it changes every 5 s */
    uint64_t busy_ns = duration_ns * load / 10 + below(out, duration_ns / 5 + 1);
    uint64_t cause = TIMER + skewed(out, 3);
    uint64_t is_deep = below(out, 8) >= load;
    uint64_t stack = cause == TIMER ? STACKS - skewed(out, TIMER_STACKS) : 0;
    put(out, WAKEUP, "tnnnnnnnnn",
        NUMBERS(time_ns, 0, cpu, cause, cause + 3, stack ? 1 + stack % THREADS : 0, stack, 1, 1,
                duration_ns < MS ? duration_ns : MS),
        NULL);
    put_span(out, time_ns, busy_ns, 1 + cpu, ACTIVE, 0);
    put_span(out, time_ns + busy_ns, duration_ns - busy_ns, 1 + cpu, C1 + is_deep, 1 + is_deep);
    put_span(out, time_ns, busy_ns, 1 + CPUS + cpu, ACTIVE, 400000 * (load + below(out, 3)));
    return busy_ns;
}

/* The same share of `total` for each index, with nothing left over. */
static uint64_t part(uint64_t total, uint64_t index, uint64_t parts)
{
    return total * (index + 1) / parts - total * index / parts;
}

/* In steps of 100 ms, with about half the CPUs busy. Returns the end. */
static uint64_t put_run(writer *out, uint64_t samples, uint64_t events)
{
    const uint64_t step_ns = 100 * MS;
    const uint64_t steps = samples / (50 * (uint64_t)CPUS) + 1;
    uint64_t now_ns = START_NS;
    for (uint64_t step = 0; step < steps; step++, now_ns += step_ns) {
        uint64_t count = part(samples, step, steps);
        uint64_t busy_ns = 0;
        for (uint64_t i = 0; i < count; i++)
            put(out, SAMPLE, "tnnnnnn",
                NUMBERS(now_ns + step_ns * i / count, 1 + i % CPUS + CPUS * (step / 7 % 2),
                        i % CPUS, STACKS - skewed(out, STACKS), MS, CPU_CLOCK, MS),
                NULL);
        count = part((events / 4 + CPUS - 1) / CPUS, step, steps);
        for (uint64_t i = 0; i < count; i++)
            for (uint64_t cpu = 0; cpu < CPUS; cpu++)
                busy_ns +=
                    put_cycle(out, cpu, now_ns + step_ns * i / count, part(step_ns, i, count));
        uint64_t energy_uj = (3 * step_ns + 4 * busy_ns) / 1000;
        put(out, SPAN, "tnnnnnn", NUMBERS(now_ns, step_ns, METER, 0, 0, energy_uj + 1, 0), NULL);
        put(out, SPAN, "tnnnnnn",
            NUMBERS(now_ns, step_ns, THERMOMETER, 0, 313150 + energy_uj / 100, 0, 0), NULL);
    }
    return now_ns;
}

static int parse(const char *text, uint64_t *count)
{
    char *end = NULL;
    *count = strtoull(text, &end, 10);
    return *text && !*end && *count <= 1000000000;
}

int main(int argc, char **argv)
{
    uint64_t samples = 0;
    uint64_t events = 0;
    if (argc != 4 || !parse(argv[1], &samples) || !parse(argv[2], &events)) {
        fputs("usage: big_result SAMPLES EVENTS OUT.wlp\n", stderr);
        return 2;
    }
    static writer out;
    out.file = fopen(argv[3], "wb");
    if (!out.file || fwrite("\x89WLP\r\n\x1a\n\1\0\0\0", 12, 1, out.file) != 1)
        fail(argv[3]);
    put_machine(&out);
    put_code(&out);
    put(&out, END, "n", NUMBERS(put_run(&out, samples, events)), NULL);
    if (out.size)
        flush(&out);
    if (fclose(out.file) != 0)
        fail(argv[3]);
    return 0;
}
