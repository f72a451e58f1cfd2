/* finders.h: one function for each kind of meter, and what they share. Private to this folder. */
#pragma once

#include "platform/meters/meters.h"

/* Each adds what it finds. */
void wl_find_rapl_events(wl_meters *found);
void wl_find_rapl_zones(wl_meters *found);
void wl_find_batteries(wl_meters *found);
void wl_find_hwmon(wl_meters *found);
void wl_find_rails(wl_meters *found);

/* A descriptor for FOLDER/NAME under the machine's root, or -1. A file that is there but cannot be
 * opened becomes the refusal. */
int wl_meters_open(wl_meters *found, const char *folder, const char *name);

/* Reads a file again from its start, into text with no space at its end. Fails if it is empty. */
bool wl_reread_text(int fd, char *text, size_t size);
bool wl_reread_is(int fd, const char *word);
wl_meter_status wl_reread_int(int fd, int64_t *value);
