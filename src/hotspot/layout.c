/* layout.c: the names, by version, of what we read from HotSpot. */
#include "hotspot/layout.h"

typedef struct {
    size_t member;
    bool is_optional;
    const char *names[3]; /* the newest first */
} layout_row;

/* clang-format off */
#define NEED(member, ...) {offsetof(wl_jvm_layout, member), false, {__VA_ARGS__}}
#define MAYBE(member, ...) {offsetof(wl_jvm_layout, member), true, {__VA_ARGS__}}
#define KNOWN_CLASS(name) \
    "vmClasses::_klasses[static_cast<int>(vmClassID::" name "_klass_knum)]", \
    "SystemDictionary::_well_known_klasses[SystemDictionary::" name "_klass_knum]"
/* clang-format on */

static const layout_row rows[] = {
    NEED(code_cache.low, "CodeCache::_low_bound"),
    NEED(code_cache.high, "CodeCache::_high_bound"),
    NEED(code_cache.heaps, "CodeCache::_heaps"),
    NEED(major_version, "Abstract_VM_Version::_vm_major_version"),
    NEED(call_stub_return, "StubRoutines::_call_stub_return_address"),
    MAYBE(can_redefine, "JvmtiExport::_can_hotswap_or_post_breakpoint"),
    NEED(growable_array.length, "GrowableArrayBase::_len", "GenericGrowableArray::_len"),
    NEED(growable_array.items, "GrowableArray<int>::_data"),
    NEED(heap.memory, "CodeHeap::_memory"),
    NEED(heap.segment_map, "CodeHeap::_segmap"),
    NEED(heap.log2_segment, "CodeHeap::_log2_segment_size"),
    NEED(heap.space_low, "VirtualSpace::_low"),
    NEED(heap.space_high, "VirtualSpace::_high"),
    NEED(heap.block_size, "HeapBlock"),
    NEED(heap.block_used, "HeapBlock::Header::_used"),
    NEED(blob.name, "CodeBlob::_name"),
    NEED(blob.size, "CodeBlob::_size"),
    NEED(blob.frame_words, "CodeBlob::_frame_size"),
    NEED(blob.frame_complete, "CodeBlob::_frame_complete_offset"),
    MAYBE(blob.code_begin, "CodeBlob::_code_begin"),
    MAYBE(blob.code_end, "CodeBlob::_code_end"),
    MAYBE(blob.code_offset, "CodeBlob::_code_offset"),
    NEED(blob.data_offset, "CodeBlob::_data_offset"),
    MAYBE(blob.mutable_data, "CodeBlob::_mutable_data"),
    MAYBE(blob.mutable_size, "CodeBlob::_mutable_data_size"),
    MAYBE(blob.relocation_size, "CodeBlob::_relocation_size"),
    NEED(nmethod.size, "nmethod"),
    NEED(nmethod.method, "nmethod::_method", "CompiledMethod::_method"),
    NEED(nmethod.compile_id, "nmethod::_compile_id"),
    NEED(nmethod.state, "nmethod::_state"),
    NEED(nmethod.original_pc, "nmethod::_orig_pc_offset"),
    NEED(nmethod.stubs_offset, "nmethod::_stub_offset"),
    NEED(nmethod.pcs_offset, "nmethod::_scopes_pcs_offset"),
    NEED(nmethod.pcs_end_offset, "nmethod::_dependencies_offset", "nmethod::_scopes_data_offset"),
    NEED(nmethod.deopt, "nmethod::_deopt_handler_offset", "CompiledMethod::_deopt_handler_begin"),
    NEED(nmethod.deopt_method_handle, "nmethod::_deopt_mh_handler_offset",
         "CompiledMethod::_deopt_mh_handler_begin"),
    MAYBE(nmethod.scopes_begin, "CompiledMethod::_scopes_data_begin"),
    MAYBE(nmethod.metadata_offset, "nmethod::_metadata_offset"),
    MAYBE(nmethod.immutable_data, "nmethod::_immutable_data"),
    MAYBE(nmethod.immutable_size, "nmethod::_immutable_data_size"),
    NEED(pc_desc.size, "PcDesc"),
    NEED(pc_desc.pc_offset, "PcDesc::_pc_offset"),
    NEED(pc_desc.scope_offset, "PcDesc::_scope_decode_offset"),
    NEED(interpreter.queue, "AbstractInterpreter::_code"),
    NEED(interpreter.buffer, "StubQueue::_stub_buffer"),
    NEED(interpreter.end, "StubQueue::_queue_end"),
    NEED(interpreter.codelet_size, "InterpreterCodelet::_size"),
    NEED(interpreter.codelet_description, "InterpreterCodelet::_description"),
    NEED(interpreter.codelet_header, "InterpreterCodelet"),
    NEED(method.body, "Method::_constMethod"),
    NEED(method.header_size, "ConstMethod"),
    NEED(method.size_words, "ConstMethod::_constMethod_size"),
    NEED(method.pool, "ConstMethod::_constants"),
    NEED(method.flags, "ConstMethod::_flags._flags", "ConstMethod::_flags"),
    NEED(method.code_size, "ConstMethod::_code_size"),
    NEED(method.name_index, "ConstMethod::_name_index"),
    NEED(pool.size, "ConstantPool"),
    NEED(pool.length, "ConstantPool::_length"),
    NEED(pool.holder, "ConstantPool::_pool_holder"),
    MAYBE(pool.file_index, "ConstantPool::_source_file_name_index"),
    NEED(klass.name, "Klass::_name"),
    NEED(klass.pool, "InstanceKlass::_constants"),
    MAYBE(klass.file_index, "InstanceKlass::_source_file_name_index"),
    MAYBE(klass.fields, "InstanceKlass::_fields"),
    MAYBE(klass.field_count, "InstanceKlass::_java_fields_count"),
    MAYBE(klass.field_stream, "InstanceKlass::_fieldinfo_stream"),
    NEED(klass.array_items, "Array<u2>::_data"),
    MAYBE(klass.thread, KNOWN_CLASS("Thread")),
    MAYBE(klass.string, KNOWN_CLASS("String")),
    NEED(symbol.length, "Symbol::_length"),
    NEED(symbol.text, "Symbol::_body"),
    MAYBE(thread.first, "Threads::_thread_list"),
    MAYBE(thread.next, "JavaThread::_next"),
    MAYBE(thread.list, "ThreadsSMRSupport::_java_thread_list"),
    MAYBE(thread.list_length, "ThreadsList::_length"),
    MAYBE(thread.list_items, "ThreadsList::_threads"),
    NEED(thread.os_thread, "Thread::_osthread", "JavaThread::_osthread"),
    NEED(thread.id, "OSThread::_thread_id"),
    NEED(thread.object, "JavaThread::_threadObj"),
    MAYBE(thread.handle, "OopHandle::_obj"),
    NEED(narrow_pointers.base, "CompressedOops::_base", "CompressedOops::_narrow_oop._base",
         "Universe::_narrow_oop._base"),
    NEED(narrow_pointers.shift, "CompressedOops::_shift", "CompressedOops::_narrow_oop._shift",
         "Universe::_narrow_oop._shift"),
    NEED(flag.all, "JVMFlag::flags"),
    NEED(flag.count, "JVMFlag::numFlags"),
    NEED(flag.size, "JVMFlag"),
    NEED(flag.name, "JVMFlag::_name"),
    NEED(flag.value, "JVMFlag::_addr"),
    MAYBE(flag.state, "JVMFlag::_flags"),
    NEED(counters.start, "PerfMemory::_start"),
    NEED(counters.top, "PerfMemory::_top"),
};

static uint64_t look_up(const layout_row *row, GHashTable *entries)
{
    void *value = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(row->names) && row->names[i]; i++)
        if (g_hash_table_lookup_extended(entries, row->names[i], NULL, &value))
            return GPOINTER_TO_SIZE(value);
    return WL_ABSENT;
}

const char *wl_jvm_layout_fill(wl_jvm_layout *layout, GHashTable *entries)
{
    const char *missing = NULL;
    for (const layout_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        uint64_t *member = G_STRUCT_MEMBER_P(layout, row->member);
        *member = look_up(row, entries);
        if (*member == WL_ABSENT && !row->is_optional && !missing)
            missing = row->names[0];
    }
    /* JDK 23 and 24 are halfway between the two forms of a compiled method that we know. */
    if (!missing && layout->nmethod.scopes_begin == WL_ABSENT &&
        layout->blob.mutable_data == WL_ABSENT)
        missing = "CodeBlob::_mutable_data";
    return missing;
}
