energy_files = files(
  'budget.c',
  'energy_notes.c',
  'estimate.c',
  'model.c',
  'model_android.c',
  'model_keys.c',
  'slices.c',
  'split.c',
  'total.c',
  'view_energy.c',
)
