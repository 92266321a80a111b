// palette.h: the escape sequences that colour text for a terminal.
#ifndef WITHY_BASE_PALETTE_H
#define WITHY_BASE_PALETTE_H

// `plain` ends any of the others.
typedef struct {
  const char *error, *warning, *aside, *bold, *plain;
} Palette;

extern const Palette palette_none, palette_terminal;

#endif
