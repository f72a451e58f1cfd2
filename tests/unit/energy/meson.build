test(
  'energy_split',
  executable('test_split', 'test_split.c', dependencies: [analysis, cmocka]),
  suite: 'unit',
)
