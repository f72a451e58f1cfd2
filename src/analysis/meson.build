subdir('energy')
subdir('metrics')
subdir('platform')
subdir('timeline')

analysis = declare_dependency(
  link_with: static_library(
    'analysis',
    'explorer.c',
    'focus.c',
    'key_columns.c',
    'machine_residency.c',
    'residency.c',
    'table.c',
    'trust.c',
    'view_asm.c',
    'view_frequency.c',
    'view_hotspots.c',
    'view_idle.c',
    'view_source.c',
    'view_summary.c',
    'view_tree.c',
    'view_wakeups.c',
    'views.c',
    energy_files,
    metric_files,
    platform_view_files,
    timeline_files,
    dependencies: profile,
  ),
  dependencies: profile,
)
