platform_view_files = files('track_sums.c', 'view_platform.c')
