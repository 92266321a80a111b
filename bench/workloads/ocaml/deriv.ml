(* deriv TIMES: differentiates x^x again and again, and counts the leaves of each result. *)

type expr =
  | Constant of int
  | Variable of string
  | Sum of expr * expr
  | Product of expr * expr
  | Power of expr * expr
  | Log of expr

(* [a + b], nested to the right, with its constants gathered into one at the front. *)
let rec plus a b =
  match (a, b) with
  | Constant m, Constant n -> Constant (m + n)
  | _, Constant _ -> plus b a
  | Constant 0, _ -> b
  | Constant m, Sum (Constant n, rest) -> plus (Constant (m + n)) rest
  | _, Sum ((Constant _ as front), rest) -> plus front (plus a rest)
  | Sum (first, rest), _ -> plus first (plus rest b)
  | _ -> Sum (a, b)

(* [a * b], in the same form as a sum. *)
let rec times a b =
  match (a, b) with
  | Constant m, Constant n -> Constant (m * n)
  | _, Constant _ -> times b a
  | Constant 0, _ -> a
  | Constant 1, _ -> b
  | Constant m, Product (Constant n, rest) -> times (Constant (m * n)) rest
  | _, Product ((Constant _ as front), rest) -> times front (times a rest)
  | Product (first, rest), _ -> times first (times rest b)
  | _ -> Product (a, b)

let rec int_power base exponent = if exponent = 0 then 1 else base * int_power base (exponent - 1)

let power base exponent =
  match (base, exponent) with
  | Constant m, Constant n when n >= 0 -> Constant (int_power m n)
  | _, Constant 0 -> Constant 1
  | _, Constant 1 | Constant 0, _ -> base
  | _ -> Power (base, exponent)

let reciprocal expr = power expr (Constant (-1))
let logarithm = function Constant 1 -> Constant 0 | expr -> Log expr

let rec derive x = function
  | Constant _ -> Constant 0
  | Variable name -> if String.equal name x then Constant 1 else Constant 0
  | Sum (u, v) -> plus (derive x u) (derive x v)
  | Product (u, v) -> plus (times u (derive x v)) (times v (derive x u))
  | Log u -> times (derive x u) (reciprocal u)
  | Power (u, v) ->
      let through_base = times (times v (derive x u)) (reciprocal u) in
      let through_exponent = times (logarithm u) (derive x v) in
      times (power u v) (plus through_base through_exponent)

let rec leaves = function
  | Constant _ | Variable _ -> 1
  | Sum (u, v) | Product (u, v) | Power (u, v) -> leaves u + leaves v
  | Log u -> leaves u

let () =
  let expr = ref (power (Variable "x") (Variable "x")) in
  for order = 1 to int_of_string Sys.argv.(1) do
    expr := derive "x" !expr;
    Printf.printf "%d count: %d\n" order (leaves !expr)
  done
