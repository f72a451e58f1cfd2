cmocka = dependency('cmocka', required: false, disabler: true)
subdir('symbols')
subdir('render')
