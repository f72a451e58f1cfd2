sensor_files = []
