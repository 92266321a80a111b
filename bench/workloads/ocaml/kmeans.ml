(* kmeans LOG2_POINTS RESTARTS ROUNDS: Lloyd's algorithm; the chunks' tallies merge as trees. *)

type point = { x : int; y : int }
type tally = { mutable sum_x : int; mutable sum_y : int; mutable count : int }
type tallies = One of tally | Both of tallies * tallies

let clusters = 8
let chunk = 64

let[@inline] random_point seed =
  let bits = U32.xorshift seed in
  { x = bits land 1023; y = (bits lsr 16) land 1023 }

(* The index of the closest centre. The first one wins a tie. ocamlopt makes no conditional moves
   and a branch here would be unpredictable, so this takes the least of [distance * clusters + i]
   with a mask. *)
let nearest { x; y } centres =
  let least = ref max_int in
  for i = 0 to clusters - 1 do
    let centre = centres.(i) in
    let dx = x - centre.x and dy = y - centre.y in
    let excess = (((dx * dx) + (dy * dy)) * clusters) + i - !least in
    least := !least + (excess land (excess asr (Sys.int_size - 1)))
  done;
  !least land (clusters - 1)

let rec to_tree tallies first count =
  if count = 1 then One tallies.(first)
  else
    let half = count / 2 in
    Both (to_tree tallies first half, to_tree tallies (first + half) half)

let[@inline] add_to tally x y count =
  tally.sum_x <- tally.sum_x + x;
  tally.sum_y <- tally.sum_y + y;
  tally.count <- tally.count + count

let rec combine ~into other =
  match (into, other) with
  | One tally, One { sum_x; sum_y; count } -> add_to tally sum_x sum_y count
  | Both (left, right), Both (other_left, other_right) ->
      combine ~into:left other_left;
      combine ~into:right other_right
  | _ -> invalid_arg "the trees differ in shape"

(* Gives each of [count] points, numbered from [first], to its nearest centre. *)
let rec assign first count centres =
  if count > chunk then begin
    let half = count / 2 in
    let front = assign first half centres in
    combine ~into:front (assign (first + half) (count - half) centres);
    front
  end
  else begin
    let tallies = Array.init clusters (fun _ -> { sum_x = 0; sum_y = 0; count = 0 }) in
    for i = first to first + count - 1 do
      let point = random_point (U32.wrap ((i + 1) * U32.golden)) in
      add_to tallies.(nearest point centres) point.x point.y 1
    done;
    to_tree tallies 0 clusters
  end

(* Moves each centre that has points to their mean. *)
let rec recentre centres first width = function
  | One { sum_x; sum_y; count } ->
      if count > 0 then centres.(first) <- { x = sum_x / count; y = sum_y / count }
  | Both (left, right) ->
      let half = width / 2 in
      recentre centres first half left;
      recentre centres (first + half) half right

let run_restart restart ~points ~rounds =
  let centres = Array.init clusters (fun i -> random_point (12346 + (restart * clusters) + i)) in
  for _ = 1 to rounds do
    recentre centres 0 clusters (assign 0 points centres)
  done;
  Array.fold_left (fun hash { x; y } -> (hash * U32.golden) + (x lor (y lsl 16))) 0 centres

let () =
  let argument i = int_of_string Sys.argv.(i) in
  let points = 1 lsl argument 1 and restarts = argument 2 and rounds = argument 3 in
  let hashes = List.init restarts (run_restart ~points ~rounds) in
  Printf.printf "%d\n" (U32.wrap (List.fold_left ( + ) 0 hashes))
