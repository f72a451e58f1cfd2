/* example.h: a small capture with every type of record. */
#pragma once

#include <glib.h>

#include "capture/record.h"

extern const wl_record example_records[];
extern const size_t example_record_count;

/* The caller frees it. */
GString *encode_example(void);

static inline wl_bytes bytes_of(const GString *string)
{
    return (wl_bytes){(const uint8_t *)string->str, string->len};
}
