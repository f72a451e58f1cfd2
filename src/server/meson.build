# The library is loaded on first use, so only its header is needed here.
microhttpd = dependency('libmicrohttpd').partial_dependency(compile_args: true, includes: true)

server = declare_dependency(
  link_with: static_library(
    'server',
    'http.c',
    'job.c',
    'project.c',
    'recording_routes.c',
    'routes.c',
    'server.c',
    'upload.c',
    dependencies: [collect, exporters, microhttpd],
  ),
  dependencies: [collect, exporters],
)
