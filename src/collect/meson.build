subdir('polled')

collect = declare_dependency(
  link_with: static_library(
    'collect',
    'address_space.c',
    'capabilities.c',
    'cpu_ledger.c',
    'events.c',
    'modules.c',
    'namer.c',
    'recorder.c',
    'ring.c',
    'rings.c',
    'sample.c',
    'settings.c',
    'source_meters.c',
    'source_samples.c',
    'stack_tree.c',
    'stacks.c',
    'target.c',
    'tasks.c',
    polled_files,
    dependencies: [resolve, trace, unwind],
  ),
  dependencies: [resolve, trace, unwind],
)
