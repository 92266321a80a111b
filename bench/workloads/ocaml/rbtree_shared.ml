(* rbtree_shared COUNT EVERY: red-black insertion that keeps every EVERY-th version of the tree. *)

let rec fill ~keep_every tree versions key =
  if key = 0 then (tree, versions)
  else
    let tree = Red_black.insert tree key (key mod 10 = 0) in
    let versions = if key mod keep_every = 0 then tree :: versions else versions in
    fill ~keep_every tree versions (key - 1)

let () =
  let count = int_of_string Sys.argv.(1) and keep_every = int_of_string Sys.argv.(2) in
  let tree, versions = fill ~keep_every Empty [] count in
  let root_keys = List.fold_left (fun sum kept -> sum + Red_black.root_key kept) 0 versions in
  Printf.printf "%d versions, root keys %d\n" (List.length versions) root_keys;
  Printf.printf "%d\n" (Red_black.count_true tree)
