/* writers.h: the `write` function of each wl_format. */
#pragma once

#include "render/render.h"

void wl_write_text(const wl_report *report, const wl_render_options *options, FILE *out,
                   FILE *aside);
void wl_write_csv(const wl_report *report, const wl_render_options *options, FILE *out,
                  FILE *aside);
void wl_write_json(const wl_report *report, const wl_render_options *options, FILE *out,
                   FILE *aside);
