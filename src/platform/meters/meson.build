meter_files = []
