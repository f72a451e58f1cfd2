importers = declare_dependency(dependencies: trace)
