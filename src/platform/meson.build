subdir('meters')
subdir('sensors')

platform = declare_dependency(
  link_with: static_library(
    'platform',
    'elf_file.c',
    'machine.c',
    'mounts.c',
    'perf_access.c',
    'process_memory.c',
    'procfs.c',
    'sysfs.c',
    'tracefs.c',
    meter_files,
    sensor_files,
    dependencies: [base, libelf, libdw],
  ),
  dependencies: [base, libelf, libdw],
)
