sensor_files = files('cpu_power.c')
