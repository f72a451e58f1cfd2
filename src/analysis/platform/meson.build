platform_view_files = files('view_platform.c')
