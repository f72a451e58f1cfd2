# This folder exists so that the programs land in BUILD/bin.
executable('wattline', cli_sources, dependencies: [collect, importers, render], install: true)
