# Every timing in one run. `make bench BESIDE=1` times release 0.1 beside each of the host's cases.
.PHONY: bench
bench: setup
	$(PY) -m benchmarks.host $(if $(BESIDE),--beside)
	$(PY) -m benchmarks.reading
	$(PY) -m benchmarks.steps
	$(PY) -m benchmarks.c_firmware
	$(PY) -m benchmarks.library
	$(PY) -m benchmarks.export
	$(PY) -m benchmarks.heater_cycles
	$(PY) -m benchmarks.weather
