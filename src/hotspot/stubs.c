/* stubs.c: the named pieces inside the interpreter, and inside the blobs of shared stubs. */
#include "hotspot/stubs.h"

enum {
    MOST_PIECES = 5000,
    MOST_STATIC_BYTES = 16 << 20,
    MALLOC_ALIGNMENT = 16,
};

typedef struct {
    uint64_t start, end;
    uint64_t name; /* its address */
} piece;

/* HotSpot's StubCodeDesc, which its tables leave out. */
typedef struct {
    uint64_t next, group, name, start, end;
} stub_description;

struct wl_java_stubs {
    const wl_jvm *jvm;
    GArray *codelets, *stubs; /* piece */
    uint64_t list;            /* the address of StubCodeDesc::_list; 0 if it was not found */
    uint64_t newest;          /* the list's head when it was last read */
    uint64_t call_stub;       /* an address in it; 0 until the list has been sought */
    uint64_t library_end;
};

wl_java_stubs *wl_java_stubs_new(const wl_jvm *jvm)
{
    wl_java_stubs *stubs = g_new0(wl_java_stubs, 1);
    stubs->jvm = jvm;
    stubs->codelets = g_array_new(FALSE, FALSE, sizeof(piece));
    stubs->stubs = g_array_new(FALSE, FALSE, sizeof(piece));
    return stubs;
}

void wl_java_stubs_free(wl_java_stubs *stubs)
{
    g_array_unref(stubs->stubs);
    g_array_unref(stubs->codelets);
    g_free(stubs);
}

/* The interpreter is a queue of codelets, each behind a header with its size and description. */
static void read_codelets(wl_java_stubs *stubs)
{
    const wl_jvm *jvm = stubs->jvm;
    const wl_jvm_layout *layout = &jvm->layout;
    uint64_t queue = wl_jvm_word(jvm, layout->interpreter.queue);
    uint64_t start = wl_jvm_word(jvm, queue + layout->interpreter.buffer);
    uint64_t size = MIN(wl_jvm_u32(jvm, queue + layout->interpreter.end), MOST_STATIC_BYTES);
    g_autofree uint8_t *bytes = wl_memory_copy(jvm->memory, start, size);
    wl_bytes all = {bytes, bytes ? size : 0};
    g_array_set_size(stubs->codelets, 0);
    for (uint64_t at = 0, length;
         (length = wl_field(all, at + layout->interpreter.codelet_size, 4)); at += length) {
        piece next = {start + at + layout->interpreter.codelet_header, start + at + length,
                      wl_field(all, at + layout->interpreter.codelet_description, 8)};
        g_array_append_val(stubs->codelets, next);
    }
}

/* Old pointers into a thread's stack lead to words that pass any looser check. */
static bool is_description(const wl_java_stubs *stubs, const stub_description *stub)
{
    const wl_jvm *jvm = stubs->jvm;
    return stub->group >= jvm->library.bias && stub->group < stubs->library_end &&
           wl_jvm_holds_code(jvm, stub->start) &&
           (!stub->end || (stub->end >= stub->start && stub->end <= jvm->code_high));
}

/* Reads a list of stubs, and tells whether it is the JVM's: that one has the call stub. */
static bool read_stubs(wl_java_stubs *stubs, uint64_t head)
{
    const wl_jvm *jvm = stubs->jvm;
    bool has_call_stub = false;
    g_array_set_size(stubs->stubs, 0);
    stubs->newest = head;
    stub_description stub = {.next = head};
    while (stub.next && stubs->stubs->len < MOST_PIECES &&
           wl_memory_read(jvm->memory, stub.next, &stub, sizeof stub) &&
           is_description(stubs, &stub)) {
        has_call_stub |= stubs->call_stub >= stub.start && stubs->call_stub < stub.end;
        g_array_append_vals(stubs->stubs, &(piece){stub.start, stub.end, stub.name}, 1);
        if (!stub.end)
            stubs->newest = 0; /* it is being generated */
    }
    return has_call_stub && !stub.next;
}

/* The list's head is a static without an exported name, so every pointer in .bss is tried. */
static uint64_t find_list(wl_java_stubs *stubs)
{
    const wl_jvm *jvm = stubs->jvm;
    GElf_Shdr section;
    if (!wl_elf_file_section(jvm->library.file, ".bss", &section) ||
        section.sh_size > MOST_STATIC_BYTES)
        return 0;
    uint64_t start = jvm->library.bias + section.sh_addr;
    uint64_t end = stubs->library_end = start + section.sh_size;
    g_autofree uint64_t *words = wl_memory_copy(jvm->memory, start, section.sh_size);
    for (size_t i = words ? section.sh_size / sizeof *words : 0; i-- > 0;) {
        uint64_t word = words[i];
        bool may_be_allocated = word % MALLOC_ALIGNMENT == 0 && word > UINT16_MAX &&
                                word >> 48 == 0 && !wl_jvm_holds_code(jvm, word) &&
                                (word < jvm->library.bias || word >= end);
        if (may_be_allocated && read_stubs(stubs, word))
            return start + i * sizeof *words;
    }
    g_array_set_size(stubs->stubs, 0);
    return 0;
}

static void update_stubs(wl_java_stubs *stubs)
{
    if (!stubs->call_stub) {
        stubs->call_stub = wl_jvm_word(stubs->jvm, stubs->jvm->layout.call_stub_return);
        stubs->list = stubs->call_stub ? find_list(stubs) : 0;
    }
    uint64_t head = stubs->list ? wl_jvm_word(stubs->jvm, stubs->list) : 0;
    if (head && head != stubs->newest)
        read_stubs(stubs, head);
}

/* An address between pieces gets the gap. */
static bool narrow_to_piece(const wl_jvm *jvm, const GArray *pieces, wl_java_code *code,
                            uint64_t address)
{
    piece found = {code->start, code->end, 0};
    for (guint i = 0; i < pieces->len && !found.name; i++) {
        const piece *next = &g_array_index(pieces, piece, i);
        if (next->end <= address)
            found.start = MAX(found.start, next->end);
        else if (next->start > address)
            found.end = MIN(found.end, next->start);
        else
            found = *next;
    }
    code->start = MAX(code->start, found.start);
    code->end = MIN(code->end, found.end);
    char *name = found.name ? wl_memory_string(jvm->memory, found.name) : NULL;
    if (name) {
        g_free(code->name);
        code->name = name;
    }
    return name != NULL;
}

void wl_java_stubs_narrow(wl_java_stubs *stubs, wl_java_code *code, uint64_t address)
{
    if (code->kind == WL_JAVA_INTERPRETER) {
        const GArray *codelets = stubs->codelets;
        if (!codelets->len || address >= g_array_index(codelets, piece, codelets->len - 1).end)
            read_codelets(stubs);
        narrow_to_piece(stubs->jvm, codelets, code, address);
        code->is_method_entry = g_str_has_prefix(code->name, "method entry point");
        code->unwinds_exceptions = strcmp(code->name, "exception handling") == 0;
    } else if (g_str_has_prefix(code->name, "StubRoutines") ||
               g_str_has_suffix(code->name, "_stubs")) {
        update_stubs(stubs);
        narrow_to_piece(stubs->jvm, stubs->stubs, code, address);
    }
}
