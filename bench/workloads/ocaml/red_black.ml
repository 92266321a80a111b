(* Okasaki's red-black tree, from integers to booleans. The constructor is the colour, which saves a
   word in each node. *)

type t = Empty | Red of t * int * bool * t | Black of t * int * bool * t

let repair_left left key value right =
  match left with
  | Red (Red (a, k1, v1, b), k2, v2, c) | Red (a, k1, v1, Red (b, k2, v2, c)) ->
      Red (Black (a, k1, v1, b), k2, v2, Black (c, key, value, right))
  | _ -> Black (left, key, value, right)

let repair_right left key value right =
  match right with
  | Red (Red (a, k1, v1, b), k2, v2, c) | Red (a, k1, v1, Red (b, k2, v2, c)) ->
      Red (Black (left, key, value, a), k1, v1, Black (b, k2, v2, c))
  | _ -> Black (left, key, value, right)

let rec place tree key value =
  match tree with
  | Empty -> Red (Empty, key, value, Empty)
  | Red (left, k, v, right) ->
      if key < k then Red (place left key value, k, v, right)
      else if key > k then Red (left, k, v, place right key value)
      else Red (left, key, value, right)
  | Black (left, k, v, right) ->
      if key < k then repair_left (place left key value) k v right
      else if key > k then repair_right left k v (place right key value)
      else Black (left, key, value, right)

let insert tree key value =
  match place tree key value with
  | Red (left, k, v, right) -> Black (left, k, v, right)
  | black -> black

let rec fold step so_far = function
  | Empty -> so_far
  | Red (left, key, value, right) | Black (left, key, value, right) ->
      fold step (step (fold step so_far left) key value) right

let count_true tree = fold (fun total _ value -> total + Bool.to_int value) 0 tree
let root_key = function Empty -> 0 | Red (_, key, _, _) | Black (_, key, _, _) -> key
