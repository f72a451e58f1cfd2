cli_sources = files(
  'command.c',
  'doctor.c',
  'interrupts.c',
  'list.c',
  'model_file.c',
  'program.c',
  'record.c',
  'record_options.c',
  'shared_options.c',
  'status_line.c',
  'witness.c',
)
host_cli_sources = files('export.c', 'import.c', 'main.c', 'report.c', 'view.c')
collector_cli_sources = files('collector_main.c')

cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: [collect, render, store, expat]),
  dependencies: [collect, render, store, expat],
)
