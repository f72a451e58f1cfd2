polled_files = files(
  'idle_ledger.c',
  'idle_poller.c',
  'pmu_poller.c',
  'poller.c',
  'source_cpu_counters.c',
  'source_platform.c',
  'troubles.c',
)
