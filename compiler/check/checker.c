#include "check/checker.h"

const char *checker_name(Checker *checker, const char *text) {
  return names_intern_string(&checker->names, text);
}

Type *checker_scalar(const Checker *checker, ScalarKind scalar) {
  return checker->program->scalars[scalar]->info->self;
}

void checker_report_duplicate(Checker *checker, const char *what, AstName name, Span first) {
  Diag *diag = diag_error(checker->diags, DIAG_DEFINED_TWICE, name.span, "%s `%s` is defined twice",
                          what, name.text);
  if (first.source) diag_label(diag, first, "first defined here");
  diag_label(diag, name.span, "defined again here");
  diag_hint(diag, "rename or remove one of them");
}

void checker_report_huge_type(Checker *checker, Span span) {
  Diag *diag =
      diag_error(checker->diags, DIAG_LIMIT, span,
                 "this type is too large: it has more than %d parts", CHECKER_MAX_TYPE_SIZE);
  diag_hint(diag, "put a part of it in a struct, or use an array or a recursive enum");
}
