/* catalog.h: numbers a capture's source files and functions, writing each once. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef struct wl_catalog wl_catalog;

wl_catalog *wl_catalog_new(wl_sink out);
void wl_catalog_free(wl_catalog *catalog);

/* Takes a file or a function record that is already in the capture. */
void wl_catalog_learn(wl_catalog *catalog, const wl_record *record);

/* NULL gives 0. */
uint32_t wl_catalog_file(wl_catalog *catalog, const char *path);
uint32_t wl_catalog_function(wl_catalog *catalog, const wl_function_record *function);

/* NULL for a number that is not in the catalog. */
const char *wl_catalog_path(const wl_catalog *catalog, uint32_t file);
const wl_function_record *wl_catalog_function_at(const wl_catalog *catalog, uint32_t function);
