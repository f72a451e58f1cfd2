/* source_file.c: finds a source file on this machine, and reads it as lines. */
#include "resolve/source_file.h"

#include <sys/stat.h>

#include "platform/clock.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    /* How far above the binary the root of a build with relative paths may lie. */
    MOST_FOLDERS_UP = 3,
};

void wl_add_mapped_paths(GPtrArray *places, const char *path, const char *const *maps)
{
    for (; maps && *maps; maps++) {
        g_auto(GStrv) sides = g_strsplit(*maps, "=", 2);
        size_t length = strlen(sides[0]);
        bool is_whole_folder = g_str_has_prefix(path, sides[0]) &&
                               (g_str_has_suffix(sides[0], "/") || strchr("/", path[length]));
        if (is_whole_folder)
            g_ptr_array_add(places, g_build_filename(sides[1], path + length, NULL));
        else if (strcmp(sides[0], ".") == 0 && !g_path_is_absolute(path))
            g_ptr_array_add(places, g_build_filename(sides[1], path, NULL));
    }
}

/* The longest end of the path first, since two folders may each have a util.c. */
static void add_in_folders(GPtrArray *places, const char *path, const char *const *folders)
{
    for (const char *end = path; folders && end; end = strchr(end + 1, '/'))
        for (const char *const *folder = folders; *folder; folder++)
            g_ptr_array_add(places, g_build_filename(*folder, end, NULL));
}

/* Never from the working directory, whose main.c need not be this binary's. */
static void add_as_built(GPtrArray *places, const char *path, const wl_image *image)
{
    if (g_path_is_absolute(path)) {
        g_ptr_array_add(places, g_strdup(path));
        return;
    }
    g_autofree char *folder = g_path_get_dirname(image->path);
    for (int up = 0; up < MOST_FOLDERS_UP && g_path_is_absolute(folder); up++) {
        g_ptr_array_add(places, g_build_filename(folder, path, NULL));
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
}

wl_source_file *wl_source_file_new(char *text, size_t size_bytes)
{
    if (!text || strlen(text) != size_bytes) {
        g_free(text);
        return NULL;
    }
    wl_source_file *file = g_new0(wl_source_file, 1);
    file->text = text;
    file->lines = g_ptr_array_new();
    /* Lines end as gcc and clang count them: at LF, CRLF or CR. */
    char *line = text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    while (*line) {
        g_ptr_array_add(file->lines, line);
        char *end = line + strcspn(line, "\r\n");
        line = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
    }
    return file;
}

static wl_source_file *read_file(const char *path, bool is_newer_than_binary)
{
    char *text = NULL;
    gsize size = 0;
    g_file_get_contents(path, &text, &size, NULL);
    wl_source_file *file = wl_source_file_new(text, size);
    if (file)
        file->is_newer_than_binary = is_newer_than_binary;
    return file;
}

static bool is_source(const char *path, uint64_t built_ns, bool *is_newer)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > WL_MOST_SOURCE_BYTES)
        return false;
    *is_newer = wl_timespec_ns(status.st_mtim) > built_ns;
    return true;
}

wl_source_file *wl_source_file_read(const char *path, uint64_t built_ns)
{
    bool is_newer = false;
    return is_source(path, built_ns, &is_newer) ? read_file(path, is_newer) : NULL;
}

static const char *first_source(const GPtrArray *places, const wl_image *image, bool *is_newer)
{
    for (guint i = 0; i < places->len; i++)
        if (is_source(places->pdata[i], image->modified_ns, is_newer))
            return places->pdata[i];
    return NULL;
}

wl_source_file *wl_source_file_find(const char *path, const wl_image *image,
                                    const wl_resolve_options *options)
{
    g_autoptr(GPtrArray) mapped = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) as_built = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) in_folders = g_ptr_array_new_with_free_func(g_free);
    wl_add_mapped_paths(mapped, path, options->source_maps);
    add_as_built(as_built, path, image);
    add_in_folders(in_folders, path, options->source_dirs);

    bool is_newer = false, is_original_newer = false;
    const char *original = first_source(as_built, image, &is_original_newer);
    const char *found = first_source(mapped, image, &is_newer);
    if (!found && (!original || is_original_newer))
        found = first_source(in_folders, image, &is_newer);
    if (found)
        return read_file(found, is_newer);
    if (!original || (is_original_newer && options->is_after_recording))
        return NULL;
    return read_file(original, is_original_newer);
}

void wl_source_file_free(wl_source_file *file)
{
    g_ptr_array_unref(file->lines);
    g_free(file->text);
    g_free(file);
}

bool wl_source_file_equals(const wl_source_file *a, const wl_source_file *b)
{
    bool is_equal = a->lines->len == b->lines->len;
    for (guint i = 0; is_equal && i < a->lines->len; i++)
        is_equal = strcmp(a->lines->pdata[i], b->lines->pdata[i]) == 0;
    return is_equal;
}

uint32_t wl_source_file_function_end(const wl_source_file *file, uint32_t declared_line,
                                     uint32_t line, uint32_t most_lines)
{
    const char *first = file->lines->pdata[declared_line - 1];
    if (line == declared_line && strchr(first, '{') && strchr(first, '}'))
        return line;
    size_t indent = strspn(first, " \t");
    for (uint32_t at = line; at <= file->lines->len && at - declared_line < most_lines; at++) {
        const char *text = file->lines->pdata[at - 1];
        size_t spaces = strspn(text, " \t");
        if (spaces <= indent && text[spaces] == '}')
            return at;
    }
    return 0;
}
