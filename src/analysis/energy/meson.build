energy_files = files('view_energy.c')
