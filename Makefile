# Each target installs what it needs first. docs/developing.md says what they do.
PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements.lock
# Without PEP 517, an older pip prints a long warning about srt.
PIP := PIP_USE_PEP517=1 $(BIN)/python -m pip install --quiet --disable-pip-version-check

PLAY_PACKAGES := python3-venv libportaudio2 espeak-ng libatomic1
TEST_PACKAGES := gcc libc6-dev chromium pulseaudio pulseaudio-utils libasound2-plugins \
	shellcheck strace systemd
# The simulator's dice are numbered in these.
FONTS := $(addprefix fonts-, adf-gillius adf-universalis b612 beteckna cabin cantarell comfortaa \
	comic-neue crosextra-caladea crosextra-carlito dejavu-core dosis freefont-ttf jura karla lato \
	league-spartan liberation linuxlibertine open-sans oxygen play quicksand roboto-unhinted \
	routed-gothic urw-base35)

# A Pi's lgpio comes from apt, since it has no wheel for newer Pythons.
ifneq ($(shell grep -sl 'Raspberry Pi' /proc/device-tree/model),)
PLAY_PACKAGES += python3-lgpio
VENV_FLAGS := --system-site-packages
endif

.PHONY: play test lint bench bench-full train lock check-pi check-arm check-boot

play: .venv/for-play
	@$(BIN)/python -m tableref.cli.start

test: lint
	model=$$($(BIN)/python -m lab.vosk_model) && export TABLEREF_MODEL="$$model" \
		&& $(BIN)/pytest -n 2 --dist worksteal --ignore tests/phone && $(BIN)/pytest tests/phone

lint: .venv/for-test node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0

BENCHES := $(basename $(notdir $(wildcard lab/bench/[a-z]*.py)))
# Even briefly, these would take it past ten minutes.
bench: BENCHES := $(filter-out dominoes kills phone practice report rolls times, $(BENCHES))
bench-full: BENCH_FLAGS := --full
bench bench-full: .venv/for-lab
	@model=$$($(BIN)/python -m lab.vosk_model) || exit; failed=; \
	for name in $(BENCHES); do \
		echo "== $$name"; \
		TABLEREF_MODEL="$$model" $(BIN)/python -m lab.bench.$$name $(BENCH_FLAGS) \
			|| failed="$$failed $$name"; \
	done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

train: .venv/for-lab
	$(PIP) --constraint $(LOCK) --editable '.[train]'
	@sh systemd/packages.sh flite
	$(BIN)/python -m lab.train
	$(BIN)/python -m lab.train.ears
	$(BIN)/python -m lab.train.stories

# Keeps the pins that still fit; UPGRADE=--upgrade takes the newest. Only Linux is pinned.
lock: .venv/for-test
	$(BIN)/uv pip compile --quiet pyproject.toml --extra test --extra lab --universal $(UPGRADE) \
		--python-version 3.11 --fork-strategy fewest --no-header --no-annotate -o $(LOCK)
	sed -i -E "/sys_platform == '(darwin|win32|emscripten)'/d" $(LOCK)

# Bookworm and Trixie. srt has no wheel, but is pure Python.
check-pi: .venv/for-test
	for system in 3.11:36 3.13:40; do \
		$(BIN)/uv pip compile --quiet pyproject.toml --constraint $(LOCK) --no-header \
			--python-version $${system%:*} --python-platform aarch64-manylinux_2_$${system#*:} \
			--only-binary :all: --no-binary srt > .venv/pi.txt || exit; \
		grep -o '^[a-z][^ ]*' .venv/pi.txt | while read -r pin; do \
			grep -qF "$$pin" $(LOCK) || { echo "$$pin is not locked: make lock" >&2; exit 1; }; \
		done || exit; \
	done

check-arm: .venv/for-test
	@sh systemd/packages.sh mmdebstrap debian-archive-keyring
	sh lab/emulated/arm.sh

check-boot: .venv/for-test
	@sh systemd/packages.sh mmdebstrap qemu-system-x86 e2fsprogs
	sh lab/emulated/boot.sh

.venv/for-play: pyproject.toml $(LOCK) Makefile
	@sh systemd/packages.sh $(PLAY_PACKAGES)
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || { \
		$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
			&& $(PYTHON) -m venv --clear $(VENV_FLAGS) .venv \
			|| uv venv --clear --seed --python '>=3.11' $(VENV_FLAGS) .venv; \
	} || { echo "Install Python 3.11 or newer with its venv module, or install uv." >&2; exit 1; }
	@echo "Installing tableref and its libraries in .venv"
	@$(PIP) --constraint $(LOCK) --editable .
	@touch $@

.venv/for-test: .venv/for-play
	@sh systemd/packages.sh $(TEST_PACKAGES) $(FONTS)
	@command -v npm >/dev/null || sh systemd/packages.sh npm
	$(PIP) --constraint $(LOCK) --editable '.[test]'
	@touch $@

node_modules/.package-lock.json: package-lock.json | .venv/for-test
	npm ci --silent --no-audit --no-fund

.venv/for-lab: .venv/for-test
	$(PIP) --constraint $(LOCK) --editable '.[lab]'
	@touch $@
