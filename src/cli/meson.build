cli_sources = files(
  'command.c',
  'doctor.c',
  'interrupts.c',
  'list.c',
  'main.c',
  'record.c',
  'record_options.c',
  'report.c',
  'results.c',
  'shared_options.c',
  'status_line.c',
)
