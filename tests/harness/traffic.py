"""Writes a random program in which actors pass values of random types along random routes.

The program checks itself. A message carries the digest of its value, and a matrix of how many
messages each actor is known to have sent to each other. Its one argument seeds the graph, the
routes and the values, and it prints how many messages arrived.
"""

import random
from string import Template

from harness.shapes import PRELUDE, Shape, Shapes

ROUTES = 60
HOPS = 8
SHAPES_PER_PROGRAM = 4

COMMON = """
const STATIONS: Int = 6

enum Link { ToOwner(Owner), ToReader(Reader), ByGiver(Giver), BySharer(Sharer) }

struct Stamp { sender: Int, sent: Array[Int], digest: Int, hops: Int, done: Resolver[Int] }

struct Desk {
  id: Int
  dice: Dice
  links: Array[(Int, Link)] = []
  sent: Array[Int] = Array.filled(STATIONS * STATIONS, 0)
  received: Array[Int] = Array.filled(STATIONS, 0)

  fn sign_for(inout self, stamp: Stamp, digest: Int) {
    assert digest == stamp.digest, "the value is intact"
    self.received[stamp.sender] += 1
    let serial = stamp.sent[stamp.sender * STATIONS + self.id]
    assert self.received[stamp.sender] == serial, "it comes once, and in order"
    for other in 0..STATIONS {
      assert self.received[other] >= stamp.sent[other * STATIONS + self.id], "it follows its causes"
    }
    for i in 0..self.sent.len() { self.sent[i] = max(self.sent[i], stamp.sent[i]) }
    if self.dice.below(16) == 0 { runtime.collect() }
    if stamp.hops == 1 { assert stamp.done.resolve(digest), "a route ends once" }
  }

  fn address(inout self, digest: Int, hops: Int, done: Resolver[Int]) -> (Link, Stamp) {
    let (receiver, link) = self.links[self.dice.below(self.links.len())]
    self.sent[self.id * STATIONS + receiver] += 1
    (link, Stamp(self.id, self.sent, digest, hops, done))
  }
}

actor trait Station {
  be connect(links: Array[(Int, Link)]) -> Int
  be start(shape: Int, hops: Int, done: Resolver[Int])
  be received() -> Int
}

fn main() {
  var dice = Dice(Int.parse(args()[0]).unwrap())
  var stations: Array[Station] = []
  var links: Array[(Int, Link)] = []
  for id in 0..STATIONS {
    let desk = Desk(id, Dice(dice.below(1 << 30)))
    if dice.below(2) == 0 {
      let owner = spawn Owner(desk)
      stations.push(owner)
      links.extend([(id, ToOwner(owner)), (id, ByGiver(owner))])
    } else {
      let reader = spawn Reader(desk)
      stations.push(reader)
      links.extend([(id, ToReader(reader)), (id, ByGiver(reader)), (id, BySharer(reader))])
    }
  }
  for station in stations {
    var chosen: Array[(Int, Link)] = []
    for _ in 0..2 + dice.below(5) { chosen.push(links[dice.below(links.len())]) }
    let _ = await station.connect(chosen)
  }
  var routes: Array[Promise[Int]] = []
  for _ in 0..$routes {
    let (route, done) = Promise[Int].pending()
    stations[dice.below(STATIONS)].start(dice.below($shapes), $hops, done)
    routes.push(route)
  }
  let _ = await Promise.all(routes)
  var received = 0
  for station in stations { received += await station.received() }
  print(received)
}
"""

SEND = """
fn send_$n(desk: inout Desk, value: iso $type, digest: Int, hops: Int, done: Resolver[Int]) {
  let (link, stamp) = desk.address(digest, hops, done)
  match link {
    ToOwner(owner) => owner.take_$n(stamp, consume value)
    ToReader(reader) => reader.take_$n(stamp, consume value)
    ByGiver(giver) => giver.take_$n(stamp, consume value)
    BySharer(sharer) => sharer.take_$n(stamp, consume value)
  }
}

fn start_$n(desk: inout Desk, hops: Int, done: Resolver[Int]) {
  let seed = desk.dice.below(1 << 30)
  let size = if desk.dice.below(4) == 0 { 2000 } else { desk.dice.below(12) }
  let digest = digest_$n(make_from_$n(seed, size))
  send_$n(&desk, $fresh, digest, hops, done)
}

fn make_from_$n(seed: Int, size: Int) -> $type {
  var dice = Dice(seed)
  make_$n(&dice, size)
}
"""

STATION = """
actor $name: $traits {
  desk: Desk
$takers
  be connect(links: Array[(Int, Link)]) -> Int {
    self.desk.links = links
    links.len()
  }
  be start(shape: Int, hops: Int, done: Resolver[Int]) {
$starts
  }
  be received() -> Int { self.desk.received.iter().sum() }
}
"""

# What a station keeps must not change when a later one changes what it was sent.
TAKE_VALUE = """
  kept_$n: Option[($type, Int)] = None
  be take_$n(stamp: Stamp, value: $capability $type) {
    var mine = consume value
    self.desk.sign_for(stamp, digest_$n(mine))
    if let Some((kept, digest)) = self.kept_$n {
      assert digest_$n(kept) == digest, "what is kept stays as it was"
    }
    if self.desk.dice.below(3) == 0 { self.kept_$n = Some((mine, stamp.digest)) }
    if self.desk.dice.below(3) == 0 { change_$n(&mine) }
    let digest = digest_$n(mine)
    if stamp.hops > 1 { send_$n(&self.desk, consume mine, digest, stamp.hops - 1, stamp.done) }
  }
"""

TAKE_GRAPH = """
  be take_$n(stamp: Stamp, value: iso $type) {
    self.desk.sign_for(stamp, stamp.digest)
    let checked = recover {
      let opened: $type = consume value
      assert digest_$n(opened) == stamp.digest, "the graph is intact"
      opened
    }
    if stamp.hops == 1 { return }
    send_$n(&self.desk, consume checked, stamp.digest, stamp.hops - 1, stamp.done)
  }
"""


def _fill(template: str, shape: Shape, **more: str) -> str:
    return Template(template).substitute(n=shape.number, type=shape.type, **more)


def _capability(shape: Shape, wanted: str) -> str:
    return "iso" if shape.has_objects else wanted


def _trait(name: str, shapes: list[Shape], capability: str) -> str:
    template = "  be take_$n(stamp: Stamp, value: $capability $type)\n"
    lines = [_fill(template, shape, capability=_capability(shape, capability)) for shape in shapes]
    return f"actor trait {name} {{\n{''.join(lines)}}}\n"


def _station(name: str, traits: str, shapes: list[Shape], capability: str) -> str:
    takers = [
        _fill(TAKE_GRAPH if shape.has_objects else TAKE_VALUE, shape, capability=capability)
        for shape in shapes
    ]
    starts = [
        f"    if shape == {index} {{ start_{shape.number}(&self.desk, hops, done) }}"
        for index, shape in enumerate(shapes)
    ]
    return Template(STATION).substitute(
        name=name, traits=traits, takers="".join(takers), starts="\n".join(starts)
    )


def _sender(shape: Shape) -> str:
    call = f"make_from_{shape.number}(seed, size)"
    return _fill(SEND, shape, fresh=f"recover {{ {call} }}" if shape.has_objects else call)


def program(seed: int) -> str:
    maker = Shapes(random.Random(seed))
    shapes = [maker.value(depth=3) for _ in range(SHAPES_PER_PROGRAM - 1)] + [maker.graph()]
    parts = [
        "import std.runtime",
        PRELUDE,
        *maker.declarations,
        *map(_sender, shapes),
        _trait("Giver", shapes, "iso"),
        _trait("Sharer", shapes, "val"),
        _station("Owner", "Station, Giver", shapes, "iso"),
        _station("Reader", "Station, Giver, Sharer", shapes, "val"),
        Template(COMMON).substitute(routes=ROUTES, hops=HOPS, shapes=len(shapes)),
    ]
    return "\n".join(parts)
