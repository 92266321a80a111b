#include "base/palette.h"

const Palette palette_none = {"", "", "", "", ""};

// Only the basic colours, which the user's theme has made legible on its background.
const Palette palette_terminal = {.error = "\x1B[1;31m",
                                  .warning = "\x1B[1;33m",
                                  .aside = "\x1B[36m",
                                  .bold = "\x1B[1m",
                                  .plain = "\x1B[0m"};
