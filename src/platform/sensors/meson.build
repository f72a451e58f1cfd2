sensor_files = files(
  'attribute.c',
  'cpu_counters.c',
  'cpu_power.c',
  'finder.c',
  'idle_counters.c',
  'sensor.c',
)
