profile = declare_dependency(
  link_with: static_library(
    'profile',
    'grouping.c',
    'keys.c',
    'load_code.c',
    'load_events.c',
    'loader.c',
    'namesakes.c',
    'own_code.c',
    'profile.c',
    'pruner.c',
    'query.c',
    'selection.c',
    'time_axis.c',
    dependencies: [capture, cc.find_library('m')],
  ),
  dependencies: capture,
)
