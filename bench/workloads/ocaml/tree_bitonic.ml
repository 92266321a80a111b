(* tree_bitonic DEPTH: bitonic sort of the 2^DEPTH leaves of a tree. The keys change in place, which
   allocates nothing and needs no barrier. *)

type tree = Leaf of { mutable key : int } | Node of tree * tree
type summary = { first : int; last : int; hash : int; ascending : bool }

(* Leaves the smaller key of each pair of leaves in [low], and the larger in [high]. ocamlopt makes
   no conditional moves, so a mask stands in for an unpredictable branch. *)
let rec exchange low high =
  match (low, high) with
  | Leaf a, Leaf b ->
      let gap = b.key - a.key in
      let deficit = gap land (gap asr (Sys.int_size - 1)) in
      a.key <- a.key + deficit;
      b.key <- b.key - deficit
  | Node (low_left, low_right), Node (high_left, high_right) ->
      exchange low_left high_left;
      exchange low_right high_right
  | _ -> invalid_arg "the trees differ in shape"

(* Sorts a tree whose leaves form a bitonic sequence. *)
let rec merge ~descending = function
  | Leaf _ -> ()
  | Node (left, right) ->
      if descending then exchange right left else exchange left right;
      merge ~descending left;
      merge ~descending right

let rec sorted_tree depth index ~descending =
  if depth = 0 then Leaf { key = U32.xorshift (U32.wrap ((index + 1) * U32.golden)) }
  else
    let rising = sorted_tree (depth - 1) ((2 * index) + 1) ~descending:false in
    let falling = sorted_tree (depth - 1) (2 * index) ~descending:true in
    let tree = Node (rising, falling) in
    merge ~descending tree;
    tree

let rec summarise = function
  | Leaf { key } -> { first = key; last = key; hash = key; ascending = true }
  | Node (left, right) ->
      let a = summarise left and b = summarise right in
      let ascending = a.ascending && b.ascending && a.last <= b.first in
      { first = a.first; last = b.last; hash = (a.hash * U32.golden) + b.hash; ascending }

let () =
  let depth = int_of_string Sys.argv.(1) in
  let { first; last; hash; ascending } = summarise (sorted_tree depth 0 ~descending:false) in
  let mixed = (hash * U32.golden) lxor (last + (first * 340573321)) in
  Printf.printf "%d\n" (U32.wrap (if ascending then mixed + 2246822519 else mixed))
