// referents.h: what the files that serve an inquiry share.
#ifndef WITHY_CHECK_INQUIRY_REFERENTS_H
#define WITHY_CHECK_INQUIRY_REFERENTS_H
#include "check/inquiry/notes.h"

struct Notes {
  Table referents; // what the checker has for a thing -> Referent
  uint32_t referent_count;
  Table first_sources; // Module -> Source
  Table noted;         // the set of spans that have a use
  Table offered;       // the set of names

  // Before a `.` at the cursor. Its members are listed once inference has finished.
  Body *body;
  Type *base;
  bool is_base_a_value;
};

const Referent *referents_local(Checker *checker, const Local *local);
const Referent *referents_function(Checker *checker, const Function *function);
const Referent *referents_decl(Checker *checker, const TypeDecl *decl);
const Referent *referents_alias(Checker *checker, const Alias *alias);
const Referent *referents_variant(Checker *checker, const TypeDecl *decl, const Variant *variant);
const Referent *referents_field(Checker *checker, const TypeDecl *decl, const Variant *variant,
                                const Field *field);
// Null for one that stands for a mistake.
const Referent *referents_symbol(Checker *checker, const Symbol *symbol);
// Of a named type, or of a parameter whose declaration is written somewhere. Otherwise null.
const Referent *referents_type(Checker *checker, const Type *type);
void referents_add_type_parameter(Checker *checker, AstName name, const Type *parameter,
                                  const Symbol *fixed);
// Ties each method to the trait's method that it implements.
void referents_find_families(Checker *checker);

void offers_finish(Checker *checker);

#endif
