// notes.h: how the checker serves an inquiry. In a check with none, nothing is noted.
#ifndef WITHY_CHECK_INQUIRY_NOTES_H
#define WITHY_CHECK_INQUIRY_NOTES_H
#include "check/body/meaning.h"
#include "check/inquiry/inquiry.h"

// Files, on disk or unsaved.
bool notes_file_exists(Checker *checker, const char *path);
Source *notes_load_file(Checker *checker, const Module *module, const char *path, Span asked_at);
void notes_add_tree(Checker *checker, const Module *module, const AstModule *tree);

// Each says what a name refers to. Of two notes on one name, the first counts.
void notes_use_symbol(Checker *checker, AstName name, const Symbol *symbol);
void notes_use_local(Checker *checker, AstName name, const Local *local);
void notes_use_function(Checker *checker, AstName name, const Function *function);
// A type parameter, or what `Self` stands for.
void notes_use_type(Checker *checker, AstName name, const Type *type);
void notes_use_field(Checker *checker, AstName name, const TypeDecl *decl, const Variant *variant,
                     const Field *field, Type *type);
// Of a variant or a type. The other meanings are noted where they are made.
void notes_use_meaning(Checker *checker, AstName name, const Meaning *meaning);
void notes_name_parameters(Checker *checker, const AstArgumentVec *arguments,
                           const Function *function);
void notes_name_fields(Checker *checker, const AstArgumentVec *arguments, const TypeDecl *decl,
                       const Variant *variant);
// `fixed` is the type that it must be, as in `extend Array[Point]`, or null.
void notes_declare_type_parameter(Checker *checker, AstName name, const Type *parameter,
                                  const Symbol *fixed);

// Each says what could have stood in place of `name`, which matters if it is at the cursor.
void notes_offer_values(Body *body, AstName name, Type *wanted);
void notes_offer_types(Checker *checker, AstName name, const TypeScope *scope);
void notes_offer_members(Body *body, AstName name, const Meaning *base);
void notes_offer_exports(Checker *checker, AstName name, const Module *module);

void notes_start(Checker *checker);
// Adds the declarations and the offers, now that all types are known.
void notes_finish(Checker *checker);

#endif
