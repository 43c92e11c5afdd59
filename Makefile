# The jobs are in make.py, so that a machine without make has them too.
PYTHON ?= python3
JOBS := play test lint bench screenshots check-wheels test-versions test-windows

.PHONY: $(JOBS)
$(JOBS):
	@$(PYTHON) make.py $@ $(ARGS)
