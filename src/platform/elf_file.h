/* elf_file.h: an open ELF file: its identity and where its bytes are loaded.
 *
 * Two kinds of position appear throughout: an *offset* counts bytes from the start of the file, and
 * an *address* is the link-time virtual address that objdump and the symbol tables use. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct wl_elf_file wl_elf_file;

typedef enum {
    WL_ELF_COPIED, /* sections are read on first use; safe if the file is truncated meanwhile */
    WL_ELF_MAPPED, /* cheaper for large sections; check wl_elf_file_changed before each use */
} wl_elf_access;

/* Opens path if it is a regular file, never blocking on a FIFO or opening a device. Returns the
 * descriptor, or -1 with errno set. */
int wl_open_regular_file(const char *path);

/* Duplicates fd. Returns NULL if it is not ELF. One thread at a time may use the result. */
wl_elf_file *wl_elf_file_new(int fd, wl_elf_access access);
void wl_elf_file_free(wl_elf_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_elf_file, wl_elf_file_free)

/* These stay the file's own. */
int wl_elf_file_fd(const wl_elf_file *file);
Elf *wl_elf_file_handle(const wl_elf_file *file);
const GElf_Ehdr *wl_elf_file_header(const wl_elf_file *file);

/* The build id in lower-case hex, or "" if there is none. */
const char *wl_elf_file_build_id(const wl_elf_file *file);

/* Whether the file was rewritten in place since it was opened. */
bool wl_elf_file_changed(const wl_elf_file *file);

/* These fail for a position outside every loaded segment. */
bool wl_elf_file_address_of(const wl_elf_file *file, uint64_t offset, uint64_t *address);
bool wl_elf_file_offset_of(const wl_elf_file *file, uint64_t address, uint64_t *offset);

/* The first section of that name, with its header, or NULL. */
Elf_Scn *wl_elf_file_section(const wl_elf_file *file, const char *name, GElf_Shdr *header);

/* Frees `memory` with the file; for section data that replaces libelf's own. */
void wl_elf_file_keep(const wl_elf_file *file, void *memory);

/* Reads exactly `size` bytes at an offset. */
bool wl_elf_file_read(const wl_elf_file *file, uint64_t offset, void *bytes, size_t size);

/* A build id's bytes in lower-case hex; the caller frees it. */
char *wl_build_id_to_text(const uint8_t *bytes, size_t size);
