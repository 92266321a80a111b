"""The declarations that any program may use. An executable has those that it needs, once."""

_TEXT = """\
@noinline fn is_chosen(seed: String) -> Bool {
  if !args().is_empty() && !args().contains(seed) { return false } // kept
  print("seed ${seed}") // kept
  eprint("seed ${seed}") // kept
  true
}

@noinline fn show(number: Int) { print(number) }

fn nothing[T]() -> Option[T] { None }

class Box[T] { held: T }

@noinline fn shorten[T](xs: inout Array[T]) { xs.truncate(xs.len() / 2) }

@noinline fn same[T](value: T) -> T { value }

@noinline fn hide[T](value: T) -> T { runtime.black_box(value) }

@noinline fn saturate[T](value: T) { _ = hide(Array.filled(300, value)) }

@noinline fn clip[T](xs: Array[T]) -> Array[T] { if xs.len() > 5 { xs[1..4] } else { xs } }

@noinline fn clip_string(text: String) -> String { if text.len() > 24 { text[3..9] } else { text } }

@noinline fn noted(number: Int) -> Int {
  show(number)
  number
}

@noinline fn fail(number: Int) { panic("met ${number}") }

fn risked(number: Int) -> Int {
  if number % 29 == 11 { fail(number) }
  number
}

@noinline fn roll(round: Int, salt: Int, sides: Int) -> Int {
  let mixed = (round *% 7919 +% salt) *% 0x2545f4914f6cdd1d
  ((mixed ^ (mixed >> 29)) *% 0x2545f4914f6cdd1d >> 33 & 0xffffff) % sides
}

@noinline fn edge(round: Int, salt: Int, bits: Int) -> Int {
  let power = 1 << [bits - 1, bits - 1, bits - 2, bits / 2, 0][roll(round, salt, 5)]
  let near = power +% roll(round, salt + 1, 4) -% 2
  if roll(round, salt + 2, 3) == 0 { 0 -% near } else { near }
}

@noinline fn sample(round: Int, salt: Int, bits: Int, rarity: Int) -> Int {
  if roll(round, salt + 3, rarity) == 0 { return edge(round, salt, bits) }
  1 + roll(round, salt, 6)
}

@noinline fn sample_length(round: Int, salt: Int) -> Int {
  let usual = [0, 1, 2, 3, 8, 15, 16, 17, 18, 21, 24, 33, 35, 40][roll(round, 0, 14)]
  max(0, usual + [0, 0, 0, 0, 1, 1, 40, -1][roll(round, salt, 8)])
}

@noinline fn sample_range(round: Int, salt: Int, length: Int) -> (Int, Int) {
  match roll(round, salt, 16) {
    0 => (Int.MAX - 3, Int.MAX)
    1 => (Int.MIN, Int.MIN + 3)
    2 => (-1, length)
    3 => (0, length + 1)
    4 => (length + 2, 1)
    5 | 6 | 7 => (0, length)
    _ => (roll(round, salt + 1, 3), length - 1 - roll(round, salt + 2, 3))
  }
}

@noinline fn sample_text(round: Int, salt: Int) -> String {
  var text = ""
  for i in 0..sample_length(round, salt) {
    let is_wide = roll(round, salt + i + 1, 24) == 0
    text.push(if is_wide { 'é' } else { Char(32 + roll(round, salt + i, 95)) })
  }
  text
}

actor trait Attempt { be run(round: Int) -> Int }

@noinline fn attempt(trial: Attempt, round: Int) {
  let cause = runtime.watch(trial)
  if (await trial.run(round).settled()).is_err() { print("panic: ${await cause}") }
}
"""

IMPORTS = ["import std.runtime"]
DECLARATIONS = [declaration.splitlines() for declaration in _TEXT.split("\n\n")]
