/* mini_debug_info.c: unpacks the symbols in .gnu_debugdata. */
#include "symbols/mini_debug_info.h"

#include <lzma.h>
#include <sys/mman.h>

#include "base/fd.h"

/* Far above any real symbol table; it stops a crafted section from filling memory. */
#define MAX_UNPACKED_BYTES (512U << 20)

static bool unpack(const Elf_Data *packed, int fd)
{
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret status = lzma_stream_decoder(&stream, MAX_UNPACKED_BYTES, 0);
    stream.next_in = packed->d_buf;
    stream.avail_in = packed->d_size;
    while (status == LZMA_OK && stream.total_out < MAX_UNPACKED_BYTES) {
        uint8_t block[16384];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = lzma_code(&stream, LZMA_FINISH);
        size_t size = sizeof block - stream.avail_out;
        if (write(fd, block, size) != (ssize_t)size)
            status = LZMA_MEM_ERROR;
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

wl_elf_file *wl_mini_debug_info_open(wl_binary_context *context)
{
    GElf_Shdr header;
    Elf_Scn *section = wl_elf_file_section(context->file, ".gnu_debugdata", &header);
    const Elf_Data *packed = elf_rawdata(section, NULL);
    if (!packed || !packed->d_buf)
        return NULL;
    g_auto(wl_fd) fd = memfd_create("gnu_debugdata", MFD_CLOEXEC);
    wl_elf_file *file = fd >= 0 && unpack(packed, fd) ? wl_elf_file_new(fd, WL_ELF_MAPPED) : NULL;
    if (!file)
        wl_context_problem(context, "debug-info-damaged",
                           "cannot unpack the symbols in the .gnu_debugdata section of %s; "
                           "install its debug package to name its functions",
                           context->path);
    return file;
}
