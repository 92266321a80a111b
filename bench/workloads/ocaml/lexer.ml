(* lexer LOG2_LINES: writes each line into one buffer, and scans it with a state machine whose
   states are functions. *)

let shape = "i = ( n o i ) o ( n o i ) o ( n o i ) ;"
let operators = "+-*/"
let longest_line = 82
let fnv_basis = 2166136261
let fnv_prime = 16777619
let[@inline] record hash kind payload = (hash * U32.golden) lxor ((kind * 40503) + payload)

let rec between line length at hash =
  if at = length then hash
  else
    match Bytes.get line at with
    | 'a' .. 'z' -> in_name line length at hash fnv_basis
    | '0' .. '9' -> in_number line length at hash 0
    | ' ' -> between line length (at + 1) hash
    | symbol -> between line length (at + 1) (record hash 3 (Char.code symbol))

and in_name line length at hash name =
  match if at < length then Bytes.get line at else ' ' with
  | 'a' .. 'z' as letter ->
      in_name line length (at + 1) hash ((name lxor Char.code letter) * fnv_prime)
  | _ -> between line length at (record hash 1 name)

and in_number line length at hash value =
  match if at < length then Bytes.get line at else ' ' with
  | '0' .. '9' as digit ->
      in_number line length (at + 1) hash ((value * 10) + Char.code digit - Char.code '0')
  | _ -> between line length at (record hash 2 value)

(* Each writer gives the position after what it wrote. *)
let[@inline] write_char line at c =
  Bytes.set line at c;
  at + 1

let[@inline] write_word line at seed ~longest ~low ~choices =
  let last = at + (seed mod longest) and bits = ref seed in
  for i = at to last do
    bits := U32.xorshift !bits;
    Bytes.set_uint8 line i (Char.code low + (!bits mod choices))
  done;
  last + 1

let[@inline] seed_at line_seed position =
  U32.xorshift (line_seed lxor U32.wrap (position * U32.golden))

let write_line line index =
  let line_seed = U32.xorshift (U32.wrap ((index + 1) * U32.golden)) in
  let at = ref 0 in
  for position = 0 to String.length shape - 1 do
    at :=
      match shape.[position] with
      | 'i' -> write_word line !at (seed_at line_seed position) ~longest:8 ~low:'a' ~choices:26
      | 'n' -> write_word line !at (seed_at line_seed position) ~longest:6 ~low:'0' ~choices:10
      | 'o' -> write_char line !at operators.[seed_at line_seed position land 3]
      | c -> write_char line !at c
  done;
  !at

let () =
  let line = Bytes.create longest_line and sum = ref 0 in
  for index = 0 to (1 lsl int_of_string Sys.argv.(1)) - 1 do
    sum := !sum + between line (write_line line index) 0 0
  done;
  Printf.printf "%d\n" (U32.wrap !sum)
