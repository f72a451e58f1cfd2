importers = declare_dependency(
  link_with: static_library(
    'import',
    'import.c',
    'isolate.c',
    'lines.c',
    'reorder.c',
    'trace_dat.c',
    'trace_feed.c',
    'trace_tasks.c',
    'trace_text.c',
    'text_event.c',
    'text_fields.c',
    'tracecmd.c',
    dependencies: trace,
  ),
  dependencies: trace,
)
