/* format.h: the container around the records.
 *
 *   magic (8 bytes) | version (u32) | zstd frame | zstd frame | ...
 *
 * Each frame has a checksum and its content size, and holds whole records. */
#pragma once

/* As in PNG, a transfer that mangles line ends or the top bit breaks the magic. */
#define WL_MAGIC "\x89WLP\r\n\x1a\n"

enum {
    WL_MAGIC_BYTES = sizeof WL_MAGIC - 1,
    WL_FORMAT_VERSION = 1,
    WL_MAX_FRAME_BYTES = 64 << 20, /* uncompressed */
};
