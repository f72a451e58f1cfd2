platform = declare_dependency(
  link_with: static_library(
    'platform',
    'elf_file.c',
    'machine.c',
    'perf_access.c',
    'procfs.c',
    'sysfs.c',
    dependencies: [base, libelf, libdw],
  ),
  dependencies: [base, libelf, libdw],
)
