/* http.c: an HTTP server on the loopback address, over libmicrohttpd. */
#include "server/http.h"

#include <dlfcn.h>
#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>

#include "base/error.h"
#include "base/fd.h"

#define LIBRARY "libmicrohttpd.so.12"
#define CALL(name) __typeof__(MHD_##name)(*(name))
#define LOAD(name) (server->name = dlsym(library, "MHD_" #name))

enum {
    CONNECTION_BYTES = 256 << 10, /* C++ names make long URLs */
    IDLE_TIMEOUT_S = 120,
};

struct wl_http_server {
    CALL(start_daemon);
    CALL(stop_daemon);
    CALL(lookup_connection_value);
    CALL(get_connection_values);
    CALL(create_response_from_buffer);
    CALL(add_response_header);
    CALL(queue_response);
    CALL(destroy_response);
    struct MHD_Daemon *daemon;
    wl_http_listener listener;
    uint16_t port;
};

typedef struct {
    wl_http_request request;
    GPtrArray *params;
} exchange;

static enum MHD_Result add_param(void *params, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                 const char *name, const char *value)
{
    g_ptr_array_add(params, (void *)name);
    g_ptr_array_add(params, (void *)(value ? value : ""));
    return MHD_YES;
}

static exchange *new_exchange(const wl_http_server *server, struct MHD_Connection *connection,
                              const char *method, const char *path)
{
    exchange *fresh = g_new0(exchange, 1);
    fresh->params = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    server->get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_param, fresh->params);
    fresh->request = (wl_http_request){
        .method = method,
        .path = path,
        .host = server->lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
        .origin = server->lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
        .authorization =
            server->lookup_connection_value(connection, MHD_HEADER_KIND, "Authorization"),
        .content_length =
            server->lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length"),
        .params = (wl_params)fresh->params->pdata,
    };
    return fresh;
}

static enum MHD_Result send_response(const wl_http_server *server,
                                     struct MHD_Connection *connection, wl_http_response answer)
{
    struct MHD_Response *response = server->create_response_from_buffer(
        strlen(answer.body), answer.body, MHD_RESPMEM_MUST_FREE);
    server->add_response_header(response, "Content-Type", answer.content_type);
    for (const char *const *header = server->listener.headers; *header; header += 2)
        server->add_response_header(response, header[0], header[1]);
    enum MHD_Result result = server->queue_response(connection, answer.status, response);
    server->destroy_response(response);
    return result;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *bytes,
                                  size_t *size, void **state)
{
    const wl_http_server *server = context;
    const wl_http_listener *listener = &server->listener;
    exchange *current = *state;
    if (!current) {
        *state = current = new_exchange(server, connection, method, path);
        wl_http_response refusal = listener->begin(listener->context, &current->request);
        return refusal.status ? send_response(server, connection, refusal) : MHD_YES;
    }
    if (*size == 0)
        return send_response(server, connection,
                             listener->finish(listener->context, &current->request));
    bool is_taken = listener->take(listener->context, &current->request, bytes, *size);
    *size = 0;
    return is_taken ? MHD_YES : MHD_NO;
}

static void on_end(void *context, G_GNUC_UNUSED struct MHD_Connection *connection, void **state,
                   G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
    const wl_http_listener *listener = &((const wl_http_server *)context)->listener;
    g_autofree exchange *done = g_steal_pointer(state);
    if (!done)
        return;
    listener->forget(listener->context, &done->request);
    g_ptr_array_unref(done->params);
}

static bool load(wl_http_server *server, GError **error)
{
    void *library = dlopen(LIBRARY, RTLD_NOW);
    if (library && LOAD(start_daemon) && LOAD(stop_daemon) && LOAD(lookup_connection_value) &&
        LOAD(get_connection_values) && LOAD(create_response_from_buffer) &&
        LOAD(add_response_header) && LOAD(queue_response) && LOAD(destroy_response))
        return true;
    wl_fail(error, WL_ERROR_UNSUPPORTED, "cannot load " LIBRARY " (%s); install libmicrohttpd",
            dlerror());
    return false;
}

/* Returns the socket, or -1. */
static int listen_on(uint16_t *port, GError **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    wl_fd fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        wl_fail(error, WL_ERROR_IO,
                "cannot listen on port %u: %s; choose another with --port, or leave that out",
                *port, g_strerror(errno));
        wl_fd_clear(&fd);
    }
    *port = ntohs(address.sin_port);
    return fd;
}

wl_http_server *wl_http_serve(uint16_t port, const wl_http_listener *listener, GError **error)
{
    g_autofree wl_http_server *server = g_new0(wl_http_server, 1);
    server->listener = *listener;
    server->port = port;
    int fd = load(server, error) ? listen_on(&server->port, error) : -1;
    if (fd < 0)
        return NULL;
    server->daemon = server->start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_COMPLETED, on_end, server,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_TIMEOUT_S, MHD_OPTION_END);
    if (!server->daemon) {
        wl_fail(error, WL_ERROR_IO,
                "cannot start the server: %s; raise the limits that 'ulimit -a' shows",
                g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&server);
}

uint16_t wl_http_port(const wl_http_server *server)
{
    return server->port;
}

void wl_http_stop(wl_http_server *server)
{
    server->stop_daemon(server->daemon);
    g_free(server);
}
