/* archive.c: reads files from a zip archive, such as a jar. */
#include "resolve/archive.h"

#include <limits.h>
#include <minizip/unzip.h>

struct wl_archive {
    char *path;
    GStringChunk *names;
    GHashTable *offsets; /* of each name's entry in the central directory */
    GPtrArray *top_folders;
};

typedef void zip_reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_reader, unzClose)

/* Opening a pipe would block. */
static zip_reader *open_zip(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? unzOpen64(path) : NULL;
}

static bool read_entry(zip_reader *zip, unz_file_info64 *info, char name[PATH_MAX])
{
    name[PATH_MAX - 1] = '\0';
    return unzGetCurrentFileInfo64(zip, info, name, PATH_MAX - 1, NULL, 0, NULL, 0) == UNZ_OK;
}

static void add_entry(wl_archive *archive, char *name, uint64_t offset)
{
    g_hash_table_insert(archive->offsets, g_string_chunk_insert(archive->names, name),
                        GSIZE_TO_POINTER(offset));
    char *slash = strchr(name, '/');
    if (!slash)
        return;
    *slash = '\0';
    char *folder = g_string_chunk_insert_const(archive->names, name);
    if (!g_ptr_array_find(archive->top_folders, folder, NULL))
        g_ptr_array_add(archive->top_folders, folder);
}

wl_archive *wl_archive_new(const char *path)
{
    wl_archive *archive = g_new(wl_archive, 1);
    *archive = (wl_archive){g_strdup(path), g_string_chunk_new(1 << 12),
                            g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    g_autoptr(zip_reader) zip = open_zip(path);
    char name[PATH_MAX];
    for (bool has_more = zip != NULL; has_more && read_entry(zip, NULL, name);
         has_more = unzGoToNextFile(zip) == UNZ_OK)
        add_entry(archive, name, unzGetOffset64(zip));
    return archive;
}

void wl_archive_free(wl_archive *archive)
{
    g_ptr_array_unref(archive->top_folders);
    g_hash_table_unref(archive->offsets);
    g_string_chunk_free(archive->names);
    g_free(archive->path);
    g_free(archive);
}

bool wl_archive_has(const wl_archive *archive, const char *name)
{
    return g_hash_table_contains(archive->offsets, name);
}

const GPtrArray *wl_archive_top_folders(const wl_archive *archive)
{
    return archive->top_folders;
}

char *wl_archive_read(const wl_archive *archive, const char *name, size_t most_bytes,
                      size_t *size_bytes)
{
    void *offset = NULL;
    if (!g_hash_table_lookup_extended(archive->offsets, name, NULL, &offset))
        return NULL;
    g_autoptr(zip_reader) zip = open_zip(archive->path);
    unz_file_info64 info;
    char name_now[PATH_MAX]; /* the archive may have been replaced since it was listed */
    if (!zip || unzSetOffset64(zip, GPOINTER_TO_SIZE(offset)) != UNZ_OK ||
        !read_entry(zip, &info, name_now) || strcmp(name, name_now) != 0 ||
        info.uncompressed_size > MIN(most_bytes, INT_MAX) || unzOpenCurrentFile(zip) != UNZ_OK)
        return NULL;
    *size_bytes = info.uncompressed_size;
    g_autofree char *bytes = g_malloc(*size_bytes + 1);
    bytes[*size_bytes] = '\0';
    /* Closing compares the checksum. */
    bool is_whole = unzReadCurrentFile(zip, bytes, (unsigned)*size_bytes) == (int)*size_bytes &&
                    unzCloseCurrentFile(zip) == UNZ_OK;
    return is_whole ? g_steal_pointer(&bytes) : NULL;
}
