(* tree_matmul DEPTH ROUNDS: quad-tree matrix products, each checked against a random vector. *)

type matrix = Entry of { mutable value : int } | Quadrants of matrix * matrix * matrix * matrix
type vector = Element of int | Halves of vector * vector

let sizes_differ () = invalid_arg "the sizes differ"

let rec random_matrix depth seed =
  if depth = 0 then Entry { value = U32.wrap seed mod 100 }
  else
    Quadrants
      ( random_matrix (depth - 1) ((seed * 1664525) + 1),
        random_matrix (depth - 1) ((seed * 214013) + 3),
        random_matrix (depth - 1) ((seed * 16843009) + 5),
        random_matrix (depth - 1) ((seed * 48271) + 7) )

let rec random_vector depth seed =
  if depth = 0 then Element ((U32.wrap (seed * U32.golden) mod 100) + 1)
  else
    Halves
      ( random_vector (depth - 1) ((seed * 1664525) + 1),
        random_vector (depth - 1) ((seed * 214013) + 3) )

(* Adds [b] to [a], in place. *)
let rec add_to a b =
  match (a, b) with
  | Entry x, Entry y -> x.value <- x.value + y.value
  | Quadrants (a11, a12, a21, a22), Quadrants (b11, b12, b21, b22) ->
      add_to a11 b11;
      add_to a12 b12;
      add_to a21 b21;
      add_to a22 b22
  | _ -> sizes_differ ()

let rec multiply a b =
  match (a, b) with
  | Entry x, Entry y -> Entry { value = x.value * y.value }
  | Quadrants (a11, a12, a21, a22), Quadrants (b11, b12, b21, b22) ->
      let north_west = sum_of_products a11 b11 a12 b21 in
      let north_east = sum_of_products a11 b12 a12 b22 in
      let south_west = sum_of_products a21 b11 a22 b21 in
      Quadrants (north_west, north_east, south_west, sum_of_products a21 b12 a22 b22)
  | _ -> sizes_differ ()

and sum_of_products a b c d =
  let sum = multiply a b in
  add_to sum (multiply c d);
  sum

let rec add_vectors a b =
  match (a, b) with
  | Element x, Element y -> Element (x + y)
  | Halves (a_top, a_bottom), Halves (b_top, b_bottom) ->
      Halves (add_vectors a_top b_top, add_vectors a_bottom b_bottom)
  | _ -> sizes_differ ()

let rec apply matrix vector =
  match (matrix, vector) with
  | Entry { value }, Element y -> Element (value * y)
  | Quadrants (nw, ne, sw, se), Halves (upper, lower) ->
      let top = add_vectors (apply nw upper) (apply ne lower) in
      Halves (top, add_vectors (apply sw upper) (apply se lower))
  | _ -> sizes_differ ()

let rec total = function
  | Entry { value } -> value
  | Quadrants (nw, ne, sw, se) -> total nw + total ne + total sw + total se

let rec agree a b =
  match (a, b) with
  | Element x, Element y -> U32.wrap x = U32.wrap y
  | Halves (a_top, a_bottom), Halves (b_top, b_bottom) ->
      agree a_top b_top && agree a_bottom b_bottom
  | _ -> false

let run_round depth seed =
  let a = random_matrix depth (seed + 1) and b = random_matrix depth (seed + 2) in
  let product = multiply a b and probe = random_vector depth (seed + 3) in
  let is_right = agree (apply product probe) (apply a (apply b probe)) in
  (total product lxor (seed * U32.golden)) + Bool.to_int is_right

let () =
  let depth = int_of_string Sys.argv.(1) and rounds = int_of_string Sys.argv.(2) in
  let checksums = List.init rounds (fun round -> run_round depth (round * U32.golden)) in
  Printf.printf "%d\n" (U32.wrap (List.fold_left ( + ) 0 checksums))
