trace = declare_dependency(
  link_with: static_library(
    'trace',
    'decoder.c',
    'firings.c',
    'residency.c',
    'tally.c',
    'tracepoints.c',
    'tracker.c',
    'waker.c',
    dependencies: [capture, traceevent],
  ),
  dependencies: [capture, traceevent],
)
