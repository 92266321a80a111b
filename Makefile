# Everyday commands. CMake does the building, in the folder BUILD.
#   make          builds BUILD/withy, or another CMake TARGET
#   make demo     runs an example on every core
#   make test     runs every test; ARGS go to tests/run.py
#   make lint     checks format and style; ARGS go to scripts/lint.py
#   make fuzz     runs a fuzzer, as in ARGS="json --seconds 60"; ARGS go to tests/fuzz/fuzz.py
#   make bench    times the workloads beside other languages and collectors; ARGS go to bench/run.py
#   make install  installs under PREFIX, or under DESTDIR followed by PREFIX
#   make package  makes a tarball and a Debian package in BUILD/packages
# All but the first install the Debian packages that they lack.
BUILD ?= build
TARGET ?= withy
export PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory

.PHONY: all configure demo test lint fuzz bench install package clean

all: $(BUILD)/build.ninja
	@cmake --build $(BUILD) --target $(TARGET)

$(BUILD)/build.ninja:
	@$(MAKE) configure

configure:
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

demo:
	@scripts/install-packages build
	@$(MAKE) all
	$(BUILD)/withy run examples/demo.wy

test:
	@scripts/install-packages build test package
	@$(MAKE) all TARGET=all
	@$(MAKE) all TARGET=all BUILD=$(BUILD)/sanitized CMAKE_FLAGS=-DWITHY_SANITIZE=address,undefined
	@tests/run.py --build $(BUILD) $(ARGS)

lint:
	@scripts/install-packages build lint
	@$(MAKE) configure
	@$(MAKE) all
	@scripts/lint.py --build $(BUILD) $(ARGS)

fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) all
	@tests/fuzz/fuzz.py --build $(BUILD) $(ARGS)

bench:
	@scripts/install-packages build bench
	@$(MAKE) all
	@bench/run.py --build $(BUILD) $(ARGS)

# Not every shell expands the `~` of `PREFIX=~/.local`. The umask lets every user run the result.
install:
	@scripts/install-packages build
	@$(MAKE) all TARGET=installed
	@case $$PREFIX in "~"/*) PREFIX=$$HOME/$${PREFIX#*/} ;; esac; \
	  umask 022 && cmake --install $(BUILD) --prefix "$$PREFIX"

package:
	@scripts/install-packages build package
	@$(MAKE) all TARGET=installed
	@umask 022 && cpack --config $(BUILD)/CPackConfig.cmake

clean:
	rm -rf $(BUILD)
