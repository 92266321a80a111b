(* fannkuch SIZE: counts the prefix reversals of every order of SIZE cards. *)

(* The annotations spare each access the test for a float array, and each store the barrier. *)
let[@inline] swap (cards : int array) i j =
  let card = cards.(i) in
  cards.(i) <- cards.(j);
  cards.(j) <- card

(* Plays the game on a copy of [order], which it makes in [deck]. *)
let count_flips (order : int array) deck =
  for i = 0 to Array.length order - 1 do
    deck.(i) <- order.(i)
  done;
  let flips = ref 0 in
  while deck.(0) <> 0 do
    let top = deck.(0) in
    for low = 0 to (top - 1) lsr 1 do
      swap deck low (top - low)
    done;
    incr flips
  done;
  !flips

(* Steps to the next order like an odometer, and says whether there is one. *)
let rec advance order turns last =
  if last >= Array.length order then false
  else begin
    for i = 0 to last - 1 do
      swap order i (i + 1)
    done;
    let has_room = turns.(last) < last in
    turns.(last) <- (if has_room then turns.(last) + 1 else 0);
    has_room || advance order turns (last + 1)
  end

let () =
  let size = int_of_string Sys.argv.(1) in
  let order = Array.init size Fun.id in
  let turns = Array.make size 0 and deck = Array.make size 0 in
  let rec play ~checksum ~sign ~most =
    let flips = count_flips order deck in
    let checksum = checksum + (sign * flips) and most = Int.max most flips in
    if advance order turns 1 then play ~checksum ~sign:(-sign) ~most else (checksum, most)
  in
  let checksum, most = play ~checksum:0 ~sign:1 ~most:0 in
  Printf.printf "%d\nPfannkuchen(%d) = %d\n" checksum size most
