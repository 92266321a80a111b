(* cfold DEPTH: nests a sum of 2^DEPTH terms to the right, and folds its constants. *)

type expr = Constant of int | Variable of int | Sum of expr * expr | Product of expr * expr

let rec generate depth seed =
  if depth > 0 then
    Sum (generate (depth - 1) (seed + 1), generate (depth - 1) (Int.max 0 (seed - 1)))
  else if seed > 0 then Constant seed
  else Variable 1

let[@tail_mod_cons] rec join_sums chain last =
  match chain with
  | Sum (first, rest) -> Sum (first, join_sums rest last)
  | _ -> Sum (chain, last)

let[@tail_mod_cons] rec join_products chain last =
  match chain with
  | Product (first, rest) -> Product (first, join_products rest last)
  | _ -> Product (chain, last)

let rec nest_right = function
  | Sum (a, b) -> join_sums (nest_right a) (nest_right b)
  | Product (a, b) -> join_products (nest_right a) (nest_right b)
  | (Constant _ | Variable _) as leaf -> leaf

let rec fold = function
  | Sum (a, b) -> (
      match (fold a, fold b) with
      | Constant m, Constant n -> Constant (m + n)
      | Constant m, (Sum (rest, Constant n) | Sum (Constant n, rest)) ->
          Sum (Constant (m + n), rest)
      | left, right -> Sum (left, right))
  | Product (a, b) -> (
      match (fold a, fold b) with
      | Constant m, Constant n -> Constant (m * n)
      | Constant m, (Product (rest, Constant n) | Product (Constant n, rest)) ->
          Product (Constant (m * n), rest)
      | left, right -> Product (left, right))
  | (Constant _ | Variable _) as leaf -> leaf

(* The value when every variable is zero. *)
let rec evaluate = function
  | Constant n -> n
  | Variable _ -> 0
  | Sum (a, b) -> evaluate a + evaluate b
  | Product (a, b) -> evaluate a * evaluate b

let () =
  let expr = generate (int_of_string Sys.argv.(1)) 1 in
  Printf.printf "%d\n" (evaluate expr);
  Printf.printf "%d\n" (evaluate (fold (nest_right expr)))
