meter_files = files(
  'battery.c',
  'hwmon.c',
  'kernel_model.c',
  'meter.c',
  'meters.c',
  'rails.c',
  'rapl_events.c',
  'rapl_zones.c',
)
