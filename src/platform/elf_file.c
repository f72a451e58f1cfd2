/* elf_file.c: an open ELF file: its identity and where its bytes are loaded. */
#include "platform/elf_file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/fd.h"

struct wl_elf_file {
    wl_fd fd;
    Elf *elf;
    GElf_Ehdr header;
    struct stat opened;
    GArray *segments; /* GElf_Phdr, PT_LOAD only */
    char *build_id;
    GPtrArray *kept;
};

int wl_open_regular_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    if (!S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return -1;
    }
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

char *wl_build_id_to_text(const uint8_t *bytes, size_t size)
{
    /* By hand, since printf for each byte of each mapping showed in the recorder's profile. */
    static const char digits[] = "0123456789abcdef";
    char *text = g_malloc0(2 * size + 1);
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = digits[bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 0xf];
    }
    return text;
}

static void read_segments(wl_elf_file *file)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            g_array_append_val(file->segments, segment);
}

wl_elf_file *wl_elf_file_new(int fd, wl_elf_access access)
{
    g_autoptr(wl_elf_file) file = g_new0(wl_elf_file, 1);
    file->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    file->kept = g_ptr_array_new_with_free_func(g_free);
    file->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (file->fd < 0 || fstat(file->fd, &file->opened) != 0)
        return NULL;
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, access == WL_ELF_MAPPED ? ELF_C_READ_MMAP : ELF_C_READ, NULL);
    if (!file->elf || !gelf_getehdr(file->elf, &file->header))
        return NULL;
    read_segments(file);
    const void *build_id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &build_id);
    file->build_id = wl_build_id_to_text(build_id, size > 0 ? (size_t)size : 0);
    return g_steal_pointer(&file);
}

void wl_elf_file_free(wl_elf_file *file)
{
    elf_end(file->elf);
    wl_fd_clear(&file->fd);
    g_array_unref(file->segments);
    g_ptr_array_unref(file->kept);
    g_free(file->build_id);
    g_free(file);
}

int wl_elf_file_fd(const wl_elf_file *file)
{
    return file->fd;
}

Elf *wl_elf_file_handle(const wl_elf_file *file)
{
    return file->elf;
}

const GElf_Ehdr *wl_elf_file_header(const wl_elf_file *file)
{
    return &file->header;
}

const char *wl_elf_file_build_id(const wl_elf_file *file)
{
    return file->build_id;
}

bool wl_elf_file_changed(const wl_elf_file *file)
{
    struct stat now;
    return fstat(file->fd, &now) != 0 || now.st_size != file->opened.st_size ||
           now.st_mtim.tv_sec != file->opened.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != file->opened.st_mtim.tv_nsec;
}

bool wl_elf_file_address_of(const wl_elf_file *file, uint64_t offset, uint64_t *address)
{
    for (guint i = 0; i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool wl_elf_file_offset_of(const wl_elf_file *file, uint64_t address, uint64_t *offset)
{
    for (guint i = 0; i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        if (address - segment->p_vaddr < segment->p_filesz) {
            *offset = address - segment->p_vaddr + segment->p_offset;
            return true;
        }
    }
    return false;
}

Elf_Scn *wl_elf_file_section(const wl_elf_file *file, const char *name, GElf_Shdr *header)
{
    size_t names = 0;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, header) &&
            g_strcmp0(elf_strptr(file->elf, names, header->sh_name), name) == 0)
            return section;
    return NULL;
}

void wl_elf_file_keep(const wl_elf_file *file, void *memory)
{
    g_ptr_array_add(file->kept, memory);
}

bool wl_elf_file_read(const wl_elf_file *file, uint64_t offset, void *bytes, size_t size)
{
    return pread(file->fd, bytes, size, (off_t)offset) == (ssize_t)size;
}
