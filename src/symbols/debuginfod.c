/* debuginfod.c: fetches a debug file by its build id.
 *
 * The client is loaded on first use: it brings in curl and some thirty other libraries, which would
 * slow every start. */
#include "symbols/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/fd.h"

#define CLIENT_LIBRARY "libdebuginfod.so.1"

/* Declared here, so that building needs no package for an optional feature. */
typedef struct {
    void *(*begin)(void);
    int (*find_debuginfo)(void *client, const char *build_id, int size_or_0_for_hex, char **path);
    void (*end)(void *client);
} client_calls;

static bool load_client(client_calls *calls)
{
    /* Never closed: curl does not survive being unloaded. */
    void *library = dlopen(CLIENT_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    calls->begin = dlsym(library, "debuginfod_begin");
    calls->find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
    calls->end = dlsym(library, "debuginfod_end");
    return calls->begin && calls->find_debuginfo && calls->end;
}

char *wl_debuginfod_fetch(wl_binary_context *context, const char *build_id)
{
    const char *urls = g_getenv("DEBUGINFOD_URLS");
    if (!urls || !urls[0]) {
        wl_context_problem(context, "debuginfod-unavailable",
                           "no debuginfod server is named; set DEBUGINFOD_URLS");
        return NULL;
    }
    client_calls calls;
    void *client = load_client(&calls) ? calls.begin() : NULL;
    if (!client) {
        wl_context_problem(context, "debuginfod-unavailable",
                           "cannot load " CLIENT_LIBRARY "; install the debuginfod client library");
        return NULL;
    }
    char *path = NULL;
    g_auto(wl_fd) fd = calls.find_debuginfo(client, build_id, 0, &path);
    calls.end(client);
    if (fd >= 0)
        return path;
    wl_context_problem(context, "debuginfod-failed",
                       "debuginfod gave no debug file for %s (build id %s): %s; check "
                       "DEBUGINFOD_URLS or install the debug package",
                       context->path, build_id,
                       fd == -ENOENT ? "no server has it" : g_strerror(-fd));
    return NULL;
}
