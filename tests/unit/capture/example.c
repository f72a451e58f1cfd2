/* example.c: a small capture with every type of record. */
#include "example.h"

#include <elf.h>

#include "capture/codec.h"

static const uint32_t whole_stack[] = {1, 2}, cut_stack[] = {3, 2};
static const uint32_t in_main[] = {1, 1, 2}, inlined_in_main[] = {2, 1, 1, 1, 1, 3};
static const uint32_t code_lines[] = {0, 1, 2, 5, 1, 1};
static const uint32_t generated_stack[] = {1, 4}, in_method[] = {1, 12, 1, 11};
static const uint8_t code[] = {0xe8, 0xfb, 0x00, 0x00, 0x00, 0x90, 0xc3}; /* call, nop, ret */

const wl_record example_records[] = {
    {WL_RECORD_PROPERTY, .property = {WL_PROPERTY_SAMPLER, "cpu-clock"}},
    {WL_RECORD_STAT, .stat = {WL_STAT_CPUS, 2}},
    {WL_RECORD_NOTE, .note = {WL_NOTE_WARNING, "code", "Text."}},
    {WL_RECORD_CLOCK, .clock = {1000, 2000, 1700000000000000000}},
    {WL_RECORD_START, .instant = {1000}},
    {WL_RECORD_LABEL, .text = {"cpu-clock"}},
    {WL_RECORD_PROCESS, .process = {1, 40, "app", false}},
    {WL_RECORD_THREAD, .thread = {1, 1, WL_UNKNOWN, "worker"}},
    {WL_RECORD_MODULE, .module = {WL_MODULE_FILE, "/bin/app", "ab12", 4096, 7}},
    {WL_RECORD_MODULE, .module = {WL_MODULE_CUT, WL_CUT_TOO_DEEP, "", 0, 0}},
    {WL_RECORD_FRAME, .frame = {1, 0x104}},
    {WL_RECORD_FRAME, .frame = {1, 0x105}},
    {WL_RECORD_FRAME, .frame = {2, 0}},
    {WL_RECORD_STACK, .stack = {0, {whole_stack, G_N_ELEMENTS(whole_stack)}}},
    {WL_RECORD_STACK, .stack = {0, {cut_stack, G_N_ELEMENTS(cut_stack)}}},
    {WL_RECORD_SAMPLE, .sample = {5000, 1, 0, 2, 1000, 1, 1000}},
    {WL_RECORD_SAMPLE, .sample = {3000, 1, 1, 4, 900, 1, UINT64_MAX}},
    {WL_RECORD_CPU_TIME, .cpu_time = {2000, 4000, 1, WL_UNKNOWN, 1, 500}},
    {WL_RECORD_TRACK, .track = {WL_TRACK_CPU_IDLE, "cpu0", 0, "cpu_idle", ""}},
    {WL_RECORD_TRACK, .track = {WL_TRACK_CPU_FREQUENCY, "cpu0", 0, "cpu_frequency", ""}},
    {WL_RECORD_TRACK, .track = {WL_TRACK_METER, "package-0", WL_UNKNOWN, "powercap", "package"}},
    {WL_RECORD_SPAN, .span = {2000, 3000, 1, 1, 0, 3000, 1}},
    {WL_RECORD_SPAN, .span = {2000, 3000, 2, 0, 800000, 3000, 1}},
    {WL_RECORD_SPAN, .span = {1000, 8000, 3, 0, WL_UNKNOWN, 70, WL_UNKNOWN}},
    {WL_RECORD_WAKEUP, .wakeup = {5000, 0, 0, 1, 1, 1, 2, 2, 1, 100}},
    {WL_RECORD_CLOCK, .clock = {8000, 900009000, 1700000000900007000}},
    {WL_RECORD_FILE, .text = {"/src/app.c"}},
    {WL_RECORD_FUNCTION, .function = {"main", false, 1, 2}},
    {WL_RECORD_FUNCTION, .function = {"ns::step<int>(int)", false, 1, 1}},
    {WL_RECORD_NAMES, .names = {1, {in_main, G_N_ELEMENTS(in_main)}}},
    {WL_RECORD_NAMES, .names = {2, {inlined_in_main, G_N_ELEMENTS(inlined_in_main)}}},
    {WL_RECORD_SOURCE, .source = {1, 1, false, "one\n\ttwo\nthree\n", 0}},
    {WL_RECORD_CODE, .code = {1,
                              0x100,
                              0x1100,
                              EM_X86_64,
                              {code, sizeof code},
                              {code_lines, G_N_ELEMENTS(code_lines)}}},
    {WL_RECORD_SYMBOL, .symbol = {1, 0x1200, "callee"}},
    {WL_RECORD_MODULE, .module = {WL_MODULE_JIT, "java.jit", "", 0, 7}},
    {WL_RECORD_SEARCH_PATH, .search_path = {3, "/app/classes"}},
    {WL_RECORD_FRAME, .frame = {3, 0x40}},
    {WL_RECORD_METHOD, .method = {"pkg.App.run", "pkg.App", "pkg/App.java", 10}},
    {WL_RECORD_JIT_NAMES, .jit_names = {4, WL_JIT_COMPILED, {in_method, G_N_ELEMENTS(in_method)}}},
    {WL_RECORD_STACK, .stack = {0, {generated_stack, G_N_ELEMENTS(generated_stack)}}},
    {WL_RECORD_SAMPLE, .sample = {6000, 1, 0, 6, 1000, 1, 1000}},
    {WL_RECORD_END, .instant = {9000}},
};
const size_t example_record_count = G_N_ELEMENTS(example_records);

GString *encode_example(void)
{
    GString *bytes = g_string_new(NULL);
    wl_encoder encoder = {0};
    for (size_t i = 0; i < example_record_count; i++)
        wl_encode(&encoder, &example_records[i], bytes);
    return bytes;
}
