timeline_files = files('timeline.c')
