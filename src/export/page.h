/* page.h: the browser page's files, which the build puts into the program. */
#pragma once

extern const char wl_page_html[], wl_page_script[], wl_page_style[];
