/* sysfs.c: reads the small text files of /sys and /proc. */
#include "platform/sysfs.h"

#include <string.h>

G_GNUC_PRINTF(2, 0)
static char *path_under(const char *root, const char *path_format, va_list arguments)
{
    g_autofree char *path = g_strdup_vprintf(path_format, arguments);
    return g_strconcat(root, path, NULL);
}

static char *read_stripped(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

char *wl_sysfs_text(const char *root, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    g_autofree char *path = path_under(root, path_format, arguments);
    va_end(arguments);
    return read_stripped(path);
}

bool wl_sysfs_int(int64_t *value, const char *root, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    g_autofree char *path = path_under(root, path_format, arguments);
    va_end(arguments);
    g_autofree char *text = read_stripped(path);
    return text && g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, value, NULL);
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *wl_sysfs_list(const char *root, const char *path_format, ...)
{
    va_list arguments;
    va_start(arguments, path_format);
    g_autofree char *path = path_under(root, path_format, arguments);
    va_end(arguments);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

char *wl_sysfs_field(const char *text, const char *key)
{
    for (const char *line = text; line && *line;) {
        const char *end = strchrnul(line, '\n');
        if (g_str_has_prefix(line, key)) {
            const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");
            if (*colon == ':')
                return g_strstrip(g_strndup(colon + 1, (size_t)(end - colon - 1)));
        }
        line = *end ? end + 1 : end;
    }
    return NULL;
}
