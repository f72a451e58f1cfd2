timeline_files = files(
  'curve.c',
  'identities.c',
  'lanes.c',
  'moment.c',
  'pyramid.c',
  'row_types.c',
  'sheet.c',
  'timeline.c',
)
