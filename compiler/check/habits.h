// habits.h: what Withy has in place of the names that other languages would have one write.
// Each is asked only about a name that was not found, and gives null if it knows nothing of it.
#ifndef WITHY_CHECK_HABITS_H
#define WITHY_CHECK_HABITS_H

// These three give a hint.
const char *habits_advise_on_name(const char *name);
const char *habits_advise_on_member(const char *name);
const char *habits_advise_on_module(const char *name);
// These two give a name. Not every type has the method.
const char *habits_rename_type(const char *name);
const char *habits_rename_method(const char *name);

#endif
