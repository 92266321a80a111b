// bigint.c: BigInt arithmetic by GMP. Operands are read where they lie. An answer is computed in
// GMP's own memory and copied out, so GMP never sees the moving heap change under it.
#include "natives.h"

#include <assert.h>
#include <gmp.h>
#include <string.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "the prelude stores 64-bit limbs");

// Storage for a read-only view. A small operand's one limb lives here too.
typedef struct {
  mpz_t view;
  mp_limb_t only_limb;
} Operand;

static mpz_srcptr view_operand(Operand *operand, int64_t small, const uint64_t *limbs,
                               int64_t length) {
  mp_size_t sign = small < 0 ? -1 : 1;
  if (length > 0) return mpz_roinit_n(operand->view, limbs, sign * length);
  operand->only_limb = small < 0 ? 0 - (uint64_t)small : (uint64_t)small;
  return mpz_roinit_n(operand->view, &operand->only_limb, sign);
}

// Frees `answer`.
static int64_t deliver(mpz_ptr answer, uint64_t *out, int64_t room) {
  int64_t length = (int64_t)mpz_size(answer);
  (void)room;
  assert(length <= room && "the prelude makes room for the largest possible answer");
  memcpy(out, mpz_limbs_read(answer), (size_t)length * sizeof *out);
  int64_t signed_length = mpz_sgn(answer) * length;
  mpz_clear(answer);
  return signed_length;
}

int64_t wy_big_combine(uint32_t operation, int64_t left_small, const uint64_t *left_limbs,
                       int64_t left_length, int64_t right_small, const uint64_t *right_limbs,
                       int64_t right_length, uint64_t *out, int64_t room) {
  Operand operands[2];
  mpz_srcptr left = view_operand(&operands[0], left_small, left_limbs, left_length);
  mpz_srcptr right = view_operand(&operands[1], right_small, right_limbs, right_length);
  mpz_t answer;
  mpz_init(answer);
  switch (operation) {
  case '+': mpz_add(answer, left, right); break;
  case '-': mpz_sub(answer, left, right); break;
  case '*': mpz_mul(answer, left, right); break;
  case '/': mpz_tdiv_q(answer, left, right); break;
  case '%': mpz_tdiv_r(answer, left, right); break;
  case '&': mpz_and(answer, left, right); break;
  case '|': mpz_ior(answer, left, right); break;
  case '^': mpz_xor(answer, left, right); break;
  case 'g': mpz_gcd(answer, left, right); break;
  default: assert(!"the prelude names an operation on two numbers");
  }
  return deliver(answer, out, room);
}

int64_t wy_big_scale(uint32_t operation, int64_t small, const uint64_t *limbs, int64_t length,
                     int64_t count, uint64_t *out, int64_t room) {
  Operand operand;
  mpz_srcptr number = view_operand(&operand, small, limbs, length);
  mpz_t answer;
  mpz_init(answer);
  switch (operation) {
  case '<': mpz_mul_2exp(answer, number, (mp_bitcnt_t)count); break;
  case '>': mpz_fdiv_q_2exp(answer, number, (mp_bitcnt_t)count); break;
  case 'p': mpz_pow_ui(answer, number, (unsigned long)count); break;
  case 'r': mpz_root(answer, number, (unsigned long)count); break;
  default: assert(!"the prelude names an operation on a number and a count");
  }
  return deliver(answer, out, room);
}

int64_t wy_big_modpow(int64_t base_small, const uint64_t *base_limbs, int64_t base_length,
                      int64_t exponent_small, const uint64_t *exponent_limbs,
                      int64_t exponent_length, int64_t modulus_small, const uint64_t *modulus_limbs,
                      int64_t modulus_length, uint64_t *out, int64_t room) {
  Operand operands[3];
  mpz_srcptr base = view_operand(&operands[0], base_small, base_limbs, base_length);
  mpz_srcptr exponent = view_operand(&operands[1], exponent_small, exponent_limbs, exponent_length);
  mpz_srcptr modulus = view_operand(&operands[2], modulus_small, modulus_limbs, modulus_length);
  mpz_t answer;
  mpz_init(answer);
  mpz_powm(answer, base, exponent, modulus);
  return deliver(answer, out, room);
}

int64_t wy_big_parse(const char *digits, int64_t length, uint64_t *out, int64_t room) {
  (void)length;
  assert(digits[length - 1] == '\0' && "the prelude ends the digits with a NUL");
  mpz_t answer;
  mpz_init_set_str(answer, digits, 10);
  return deliver(answer, out, room);
}

int64_t wy_big_digits(const uint64_t *limbs, int64_t length, int64_t radix, char *out,
                      int64_t room) {
  Operand operand;
  mpz_srcptr magnitude = view_operand(&operand, 1, limbs, length);
  (void)room;
  assert(mpz_sizeinbase(magnitude, (int)radix) + 2 <= (size_t)room && "the prelude makes room");
  return (int64_t)strlen(mpz_get_str(out, (int)radix, magnitude));
}
