/* attribute.h: a file of /sys or /proc that stays open, to be read again and again. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A descriptor for FOLDER/NAME, or -1 with errno set. */
int wl_attribute_open(const char *folder, const char *name);

/* Fills `text` with as much as fits, without surrounding space. Fails with errno set, which is
 * ENODEV if the file has gone. */
bool wl_attribute_text(int fd, char *text, size_t size);

/* Likewise; errno is EINVAL unless the file holds exactly one decimal integer within the limits. */
bool wl_attribute_int(int fd, int64_t least, int64_t most, int64_t *value);

/* Reads a counter and multiplies it by `unit`. */
bool wl_attribute_count(int fd, uint64_t unit, uint64_t *value);
