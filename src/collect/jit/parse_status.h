/* parse_status.h: the outcome of reading one entry from a file that is still being written. */
#pragma once

typedef enum {
    WL_PARSE_OK,
    WL_PARSE_BAD,     /* this entry is malformed, and the cursor is at the next */
    WL_PARSE_PARTIAL, /* it needs more bytes; the cursor has not moved */
    WL_PARSE_LOST,    /* there is no telling where the next entry starts */
} wl_parse_status;
