subdir('jit')
subdir('polled')

collect = declare_dependency(
  link_with: static_library(
    'collect',
    'address_space.c',
    'analyses.c',
    'capabilities.c',
    'cpu_ledger.c',
    'events.c',
    'modules.c',
    'namer.c',
    'pacer.c',
    'probes.c',
    'recorder.c',
    'ring.c',
    'rings.c',
    'sample.c',
    'settings.c',
    'source_meters.c',
    'source_own_wakeups.c',
    'source_samples.c',
    'source_tracepoints.c',
    'stack_tree.c',
    'stacks.c',
    'target.c',
    'tasks.c',
    jit_files,
    polled_files,
    dependencies: [hotspot, resolve, trace, unwind],
  ),
  dependencies: [hotspot, resolve, trace, unwind],
)
