(* nbody STEPS: the Sun and four planets. The same operations in the same order as nbody.wy. *)

(* A record of nothing but floats is flat. Vectors inside it would each be a block of their own. *)
type body = {
  mutable x : float;
  mutable y : float;
  mutable z : float;
  mutable vx : float;
  mutable vy : float;
  mutable vz : float;
  mass : float;
}

let solar_mass = 4. *. Float.pi *. Float.pi
let days_per_year = 365.24
let time_step = 0.01

let body ~position:(x, y, z) ~per_day:(vx, vy, vz) ~suns =
  let vx = vx *. days_per_year and vy = vy *. days_per_year and vz = vz *. days_per_year in
  { x; y; z; vx; vy; vz; mass = suns *. solar_mass }

let solar_system () =
  let sun = body ~position:(0., 0., 0.) ~per_day:(0., 0., 0.) ~suns:1. in
  let bodies =
    [|
      sun;
      body
        ~position:(4.84143144246472090, -1.16032004402742839, -1.03622044471123109e-1)
        ~per_day:(1.66007664274403694e-3, 7.69901118419740425e-3, -6.90460016972063023e-5)
        ~suns:9.54791938424326609e-4;
      body
        ~position:(8.34336671824457987, 4.12479856412430479, -4.03523417114321381e-1)
        ~per_day:(-2.76742510726862411e-3, 4.99852801234917238e-3, 2.30417297573763929e-5)
        ~suns:2.85885980666130812e-4;
      body
        ~position:(12.8943695621391310, -15.1111514016986312, -2.23307578892655734e-1)
        ~per_day:(2.96460137564761618e-3, 2.37847173959480950e-3, -2.96589568540237556e-5)
        ~suns:4.36624404335156298e-5;
      body
        ~position:(15.3796971148509165, -25.9193146099879641, 1.79258772950371181e-1)
        ~per_day:(2.68067772490389322e-3, 1.62824170038242295e-3, -9.51592254519715870e-5)
        ~suns:5.15138902046611451e-5;
    |]
  in
  (* The Sun drifts so that the whole system has no momentum. *)
  let drift speed =
    Array.fold_left (fun sum b -> sum +. (speed b *. b.mass)) 0. bodies *. (-1. /. solar_mass)
  in
  sun.vx <- drift (fun b -> b.vx);
  sun.vy <- drift (fun b -> b.vy);
  sun.vz <- drift (fun b -> b.vz);
  bodies

let[@inline] length_squared x y z = (x *. x) +. (y *. y) +. (z *. z)

let energy bodies =
  let total = ref 0. and last = Array.length bodies - 1 in
  for i = 0 to last do
    let a = bodies.(i) in
    total := !total +. (0.5 *. a.mass *. length_squared a.vx a.vy a.vz);
    for j = i + 1 to last do
      let b = bodies.(j) in
      let distance = sqrt (length_squared (a.x -. b.x) (a.y -. b.y) (a.z -. b.z)) in
      total := !total -. (a.mass *. b.mass /. distance)
    done
  done;
  !total

let[@inline] attract a b =
  let dx = a.x -. b.x and dy = a.y -. b.y and dz = a.z -. b.z in
  let squared = length_squared dx dy dz in
  let pull = time_step /. (squared *. sqrt squared) in
  let on_a = b.mass *. pull and on_b = a.mass *. pull in
  a.vx <- a.vx -. (dx *. on_a);
  a.vy <- a.vy -. (dy *. on_a);
  a.vz <- a.vz -. (dz *. on_a);
  b.vx <- b.vx +. (dx *. on_b);
  b.vy <- b.vy +. (dy *. on_b);
  b.vz <- b.vz +. (dz *. on_b)

let advance bodies =
  let last = Array.length bodies - 1 in
  for i = 0 to last do
    let a = bodies.(i) in
    for j = i + 1 to last do
      attract a bodies.(j)
    done
  done;
  for i = 0 to last do
    let b = bodies.(i) in
    b.x <- b.x +. (b.vx *. time_step);
    b.y <- b.y +. (b.vy *. time_step);
    b.z <- b.z +. (b.vz *. time_step)
  done

let () =
  let bodies = solar_system () in
  Printf.printf "%.9f\n" (energy bodies);
  for _ = 1 to int_of_string Sys.argv.(1) do
    advance bodies
  done;
  Printf.printf "%.9f\n" (energy bodies)
