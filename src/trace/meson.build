trace = declare_dependency(
  link_with: static_library(
    'trace',
    'decoder.c',
    'tracepoints.c',
    dependencies: [capture, traceevent],
  ),
  dependencies: [capture, traceevent],
)
