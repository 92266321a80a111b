(* nqueens SIZE: all placements, row by row, as lists that share their tails. *)

let rec is_safe column distance = function
  | [] -> true
  | other :: older ->
      column <> other
      && column <> other + distance
      && column <> other - distance
      && is_safe column (distance + 1) older

let add_row size boards =
  let extend so_far board =
    let longer = ref so_far in
    for column = 0 to size - 1 do
      if is_safe column 1 board then longer := (column :: board) :: !longer
    done;
    !longer
  in
  List.fold_left extend [] boards

let () =
  let size = int_of_string Sys.argv.(1) in
  let boards = ref [ [] ] in
  for _ = 1 to size do
    boards := add_row size !boards
  done;
  Printf.printf "%d\n" (List.length !boards)
