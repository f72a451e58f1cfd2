/* tracecmd.c: loads libtracecmd. */
#include "import/tracecmd.h"

#include <dlfcn.h>

#include "base/error.h"

#define LIBRARY "libtracecmd.so.1"
#define LOAD(name) (calls->name = dlsym(library, "tracecmd_" #name))

bool wl_tracecmd_load(wl_tracecmd *calls, GError **error)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library || !LOAD(open_fd) || !LOAD(get_tep) || !LOAD(buffer_instances) ||
        !LOAD(buffer_instance_handle) || !LOAD(iterate_events_multi))
        return wl_fail(error, WL_ERROR_UNSUPPORTED,
                       "reading a trace-cmd file needs libtracecmd 1.3 or later (%s); install "
                       "libtracecmd1, or import the output of 'trace-cmd report -t'",
                       dlerror());
    LOAD(get_trace_clock);
    LOAD(get_uname);
    LOAD(get_cpustats);
    LOAD(page_size);
    LOAD(get_cpu_file_size);
    return true;
}
