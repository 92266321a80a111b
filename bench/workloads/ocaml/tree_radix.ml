(* tree_radix DEPTH: sorts 2^DEPTH keys by uniting one-key tries. *)

type rope = Empty | Single of int | Joined of rope * rope
type trie = Absent | Present | Branch of trie * trie
type summary = { first : int; last : int; count : int; sum : int; ascending : bool }

let key_bits = 24

let rec random_keys depth index =
  if depth = 0 then
    Single (U32.xorshift (U32.wrap ((index + 1) * U32.golden)) land ((1 lsl key_bits) - 1))
  else
    let left = random_keys (depth - 1) (2 * index) in
    Joined (left, random_keys (depth - 1) ((2 * index) + 1))

let singleton key =
  let path = ref Present in
  for bit = 0 to key_bits - 1 do
    path := if (key lsr bit) land 1 = 0 then Branch (!path, Absent) else Branch (Absent, !path)
  done;
  !path

let rec unite a b =
  match (a, b) with
  | Absent, other | other, Absent -> other
  | Branch (a_zero, a_one), Branch (b_zero, b_one) ->
      Branch (unite a_zero b_zero, unite a_one b_one)
  | _ -> Present

let rec to_trie = function
  | Empty -> Absent
  | Single key -> singleton key
  | Joined (left, right) -> unite (to_trie left) (to_trie right)

let rec to_rope prefix = function
  | Absent -> Empty
  | Present -> Single prefix
  | Branch (zero, one) -> Joined (to_rope (2 * prefix) zero, to_rope ((2 * prefix) + 1) one)

let followed_by a b =
  let ascending = a.ascending && b.ascending && a.last < b.first in
  { first = a.first; last = b.last; count = a.count + b.count; sum = a.sum + b.sum; ascending }

let rec summarise = function
  | Empty -> None
  | Single key -> Some { first = key; last = key; count = 1; sum = key; ascending = true }
  | Joined (left, right) -> (
      match (summarise left, summarise right) with
      | Some a, Some b -> Some (followed_by a b)
      | None, other | other, None -> other)

let () =
  let sorted = random_keys (int_of_string Sys.argv.(1)) 0 |> to_trie |> to_rope 0 in
  let { first; last; count; sum; ascending } = Option.get (summarise sorted) in
  let mixed = (sum + (count * U32.golden)) lxor (last + (first * 340573321)) in
  Printf.printf "%d\n" (U32.wrap (if ascending then mixed + 2246822519 else mixed))
