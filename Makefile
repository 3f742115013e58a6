VENV ?= .venv
PYTHON ?= python3
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

# Passed through the environment, so that the shell never reads a verse as a command.
VERSE ?= धर्मक्षेत्रे कुरुक्षेत्रे समवेता युयुत्सवः । मामकाः पाण्डवाश्चैव किमकुर्वत सञ्जय ॥
override VERSE := $(value VERSE)
export VERSE

.PHONY: run serve test lint

run: $(VENV)/.installed
	@$(BIN)/kavya anvaya -- "$$VERSE"

serve: $(VENV)/.installed-dev
	$(BIN)/kavya serve

test: $(VENV)/.installed-gensim
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p hf_kavya
	$(BIN)/mypy scripts

# PyPI's torch for Linux is the CUDA build, which is several gigabytes, so it is the second choice.
$(VENV)/.installed: setup.cfg constraints.txt
	@echo "Setting up $(VENV); this happens once." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) torch --no-deps --index-url https://download.pytorch.org/whl/cpu --retries 0 2>/dev/null || $(PIP) torch
	@$(PIP) --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(PIP) --editable ".[dev]"
	@touch $@

$(VENV)/.installed-gensim: $(VENV)/.installed-dev
	$(BIN)/python scripts/install_gensim.py
	@touch $@
