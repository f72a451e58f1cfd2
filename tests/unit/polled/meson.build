program = executable('test_cpu_arithmetic', 'test_cpu_arithmetic.c', dependencies: [collect, cmocka])
test('polled_cpu_arithmetic', program, suite: 'unit')
