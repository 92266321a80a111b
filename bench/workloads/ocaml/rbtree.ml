(* rbtree COUNT: inserts the keys COUNT-1 down to 0 into a functional red-black tree. *)

let rec fill tree key =
  if key < 0 then tree else fill (Red_black.insert tree key (key mod 10 = 0)) (key - 1)

let () =
  let count = int_of_string Sys.argv.(1) in
  Printf.printf "%d\n" (Red_black.count_true (fill Empty (count - 1)))
