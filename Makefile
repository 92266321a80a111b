# Everyday commands. CMake does the building; BUILD names its folder.
BUILD ?= build
TARGET ?= withy

.PHONY: all clean

all: $(BUILD)/build.ninja
	@cmake --build $(BUILD) --target $(TARGET)

$(BUILD)/build.ninja:
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
