polled_files = files('source_cpu_counters.c', 'source_platform.c')
