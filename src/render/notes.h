/* notes.h: a report's notes, for people. */
#pragma once

#include "render/render.h"

void wl_write_note(const wl_note *note, const wl_terminal *terminal, FILE *out);
void wl_write_notes(const wl_report *report, const wl_terminal *terminal, FILE *out);
