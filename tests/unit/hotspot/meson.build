program = executable('test_stubs', 'test_stubs.c', dependencies: [hotspot, cmocka])
test('hotspot_stubs', program, suite: 'unit')
