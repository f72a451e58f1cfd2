/* attribute.c: a file of /sys or /proc that stays open. */
#include "platform/sensors/attribute.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int wl_attribute_open(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool wl_attribute_text(int fd, char *text, size_t size)
{
    ssize_t length = pread(fd, text, size - 1, 0);
    if (length == 0)
        errno = ENODEV;
    if (length <= 0)
        return false;
    text[length] = '\0';
    g_strstrip(text);
    return true;
}

bool wl_attribute_int(int fd, int64_t least, int64_t most, int64_t *value)
{
    char text[64];
    if (!wl_attribute_text(fd, text, sizeof text))
        return false;
    if (g_ascii_string_to_signed(text, 10, least, most, value, NULL))
        return true;
    errno = EINVAL;
    return false;
}

bool wl_attribute_count(int fd, uint64_t unit, uint64_t *value)
{
    int64_t count = 0;
    if (!wl_attribute_int(fd, 0, INT64_MAX / (int64_t)unit, &count))
        return false;
    *value = (uint64_t)count * unit;
    return true;
}
