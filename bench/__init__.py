"""The benchmark: wattline beside perf, in one run on one machine. `make bench` starts it."""
