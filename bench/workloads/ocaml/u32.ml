(* Unsigned 32-bit arithmetic in native integers, which are never boxed. A sum or a product that
   overflows still has the right low bits, so one [wrap] at the end is enough. *)

let golden = 2654435761
let[@inline] wrap x = x land 0xffff_ffff

let[@inline] xorshift x =
  let x = wrap (x lxor (x lsl 13)) in
  let x = x lxor (x lsr 17) in
  wrap (x lxor (x lsl 5))
