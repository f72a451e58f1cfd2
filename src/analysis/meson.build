# Capstone is loaded on first use, so only its header is needed here.
capstone_header = dependency('capstone').partial_dependency(compile_args: true, includes: true)

subdir('energy')
subdir('platform')

analysis = declare_dependency(
  link_with: static_library(
    'analysis',
    'disassembler.c',
    'focus.c',
    'key_columns.c',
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
    platform_view_files,
    dependencies: [profile, capstone_header, cc.find_library('Zydis')],
  ),
  dependencies: profile,
)
