// capabilities.h: the places in a type that are `iso`, and how one such marking compares with
// another.
#ifndef WITHY_CHECK_CAPABILITIES_H
#define WITHY_CHECK_CAPABILITIES_H
#include "check/checked.h"

Capabilities *capabilities_iso(Arena *arena);
// From those of a type's arguments. Null if none of them has an `iso`.
Capabilities *capabilities_from_parts(Arena *arena, Capabilities **parts, uint32_t count);
// Those of the type's argument at `index`. A part of an `iso` position is given up with it.
Capabilities *capabilities_of_part(Capabilities *whole, uint32_t index);
// Those of `type`, a field or an alias, whose parameters are the arguments that `owner` marks.
Capabilities *capabilities_substitute(Arena *arena, const Type *type, Capabilities *owner);
// `type` with `()` at each `iso` position, which leaves what is shared.
Type *capabilities_shared_part(Arena *arena, Type *type, Capabilities *capabilities);
// As a programmer writes it.
const char *capabilities_show(Arena *arena, Type *type, Capabilities *capabilities);

#endif
