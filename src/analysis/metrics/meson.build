metric_files = files('metrics.c', 'stand_in.c')
