(* binary_trees DEPTH: builds and drops many perfect trees while one large tree stays alive. *)

type tree = Empty | Node of tree * tree

let min_depth = 4

(* A literal [Node (Empty, Empty)] would be one static leaf, and every node must really be built. *)
let rec build depth =
  if depth = 0 then Node (Sys.opaque_identity Empty, Empty)
  else Node (build (depth - 1), build (depth - 1))

let rec count = function
  | Empty -> 0
  | Node (Empty, _) -> 1
  | Node (left, right) -> 1 + count left + count right

let () =
  let max_depth = Int.max (min_depth + 2) (int_of_string Sys.argv.(1)) in
  let stretch = max_depth + 1 in
  Printf.printf "stretch tree of depth %d\t check: %d\n" stretch (count (build stretch));
  let long_lived = build max_depth in
  for pass = 0 to (max_depth - min_depth) / 2 do
    let depth = min_depth + (2 * pass) in
    let trees = 1 lsl (max_depth - depth + min_depth) in
    let nodes = ref 0 in
    for _ = 1 to trees do
      nodes := !nodes + count (build depth)
    done;
    Printf.printf "%d\t trees of depth %d\t check: %d\n" trees depth !nodes
  done;
  Printf.printf "long lived tree of depth %d\t check: %d\n" max_depth (count long_lived)
