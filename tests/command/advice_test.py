"""A newcomer's first hour: each slip or foreign habit is answered with what to write."""

import re

from harness.command import CommandTest

# The statements may use these.
SETTING = """
import std.fs
struct Point { x: Int, y: Int }
enum Shape { Circle(Int), Square(Int) }
pub fn trial(n: Int, s: String, xs: inout Array[Int], m: Map[String, Int], o: Option[Int]) {
  %s
}
"""

RUST_STATEMENTS = {
    "let mut x = 1;": "`var`",
    "let v: Vec<Int> = [];": "square brackets",
    "let v = Vec.new()": "`Array`",
    "let v = vec![1, 2];": "`[1, 2]`",
    'println!("{}", n);': 'print("${',
    'let t = format!("{n}");': '"${',
    "assert_eq!(n, 1);": "`assert a == b`",
    'panic!("no");': "leave out the `!`",
    "let c = Shape::Circle(1);": "write `.`",
    "let p = Point { x: 1, y: 2 };": "`Point(x: 1, y: 2)`",
    "let f = n as f64;": "`F64(count)`",
    "let k: i32 = 1;": "`I32`",
    "let k: usize = 1;": "`Int`",
    'let t: &str = "a";': "no reference types",
    "trial(n, s, &mut xs, m, o);": "`&place`",
    "for x in &xs { *x += 1 }": "no references",
    "for x in xs.iter_mut() { x += 1 }": "`for item in &items`",
    "let t = s.clone();": "leave it out",
    'let t = String.from("a");': "literal is a `String`",
    "let b = Box.new(1);": "no box",
    "let k = s.parse();": "`Int.parse(text)`",
    "let f = move || n > 0;": "captures by value",
    "'outer: loop { break 'outer }": "label",
    "loop { continue 'outer }": "label",
    "let v = Array.new();": "`[]`",
    "let p = Point.new(1, 2);": "`Point(...)`",
    "match Point(1, 2) { Point { x, y } => x }": "parentheses",
}
RUST_ITEMS = {
    "use std::fs;": "`import module`",
    "mod geometry;": "`import module`",
    "#[derive(Debug)]\nstruct P { x: Int }": "derived",
    "#[test]\nfn t() {}": '`test "',
    "struct P { x: Int }\nimpl P {\n  fn f(self) {}\n}": "`extend",
    "struct P { x: Int, fn f(&mut self) {} }": "`inout self`",
    "struct Metres(F64);": "`struct Name { field: Type }`",
    "fn f<T>(x: T) {}": "square brackets",
    "fn f(mut n: Int) {}": "`inout`",
    "fn f(x: impl Show) {}": "`[T: Trait]`",
    "fn f(x: dyn Show) {}": "trait's name",
    "fn f[T](x: T) where T: Show {}": "bound",
    "static LIMIT: Int = 1;": "`const`",
    "pub(crate) fn f() {}": "plain `pub`",
    "async fn f() {}": "`actor`",
}
GO_STATEMENTS = {
    "x := 1": "`let name = value`",
    "a, b := 1, 2": "`let name = value`",
    "var x int = 1": "`name: Type`",
    "var x: Int": "first value",
    "fmt.Println(n)": "`print",
    "for i := 0; i < n; i++ { print(i) }": "`for i in 0..n`",
    "for i, x := range xs { print(x) }": "enumerate()",
    "for { break }": "`loop`",
    "for n > 0 { break }": "`while",
    "let v = []int{1, 2}": "`[1, 2]`",
    "xs = append(xs, 1)": "`items.push(",
    "print(len(xs))": "`items.len()`",
    "if o != nil { print(1) }": "`None`",
    "go trial()": "`actor`",
    "let f: float64 = 1.0": "`F64`",
    "let f = func(x int) int { return x }": "closure",
    "return 1, 2": "tuple",
    "switch n {\n  case 1: print(1)\n  }": "`match",
}
GO_ITEMS = {
    "package main": "file is a module",
    'import "fmt"': "no quotes",
    "func main() {\n  print(1)\n}": "`fn`",
    "type Point struct {\n  x int\n}": "`struct Name",
    "fn f(n int) {}": "`name: Type`",
    "fn f() Int { 1 }": "`-> Type`",
    "fn f(xs: []Int) {}": "`Array[Int]`",
    "fn f(p: *Point) {}": "`inout T`",
    "fn f() -> error {}": "`Error`",
}
PYTHON_STATEMENTS = {
    "# note": "`//`",
    "count = 1": "`var count = ",
    "if n > 0:\n    print(n)": "braces",
    "for x in xs:\n    print(x)": "braces",
    "if n > 0 { print(1) } elif n < 0 { print(2) }": "`else if`",
    "if n > 0 and n < 9 { print(1) }": "`&&`",
    "if not xs.is_empty() { print(1) }": "`!`",
    "if n in xs { print(1) }": "contains(",
    "if n not in xs { print(1) }": "contains(",
    "if o is None { print(1) }": "`==`",
    "if xs { print(1) }": "is_empty()",
    "if o { print(1) }": "`if let Some(",
    "let b = True": "`true`",
    'print(f"{n}")': '"${',
    "print('hello')": "double quotes",
    'print("n is", n)': "through holes",
    'print("n is " + n)': "to_string()",
    "for i in range(n) { print(i) }": "`0..n`",
    "for (i, x) in enumerate(xs) { print(x) }": "`items.iter().enumerate(",
    "print(sum(xs))": "`items.iter().sum(",
    "print(abs(n))": "`x.abs(",
    "print(str(n))": "to_string()",
    "print(int(s))": "`Int.parse(text)`",
    "print(n ** 2)": "pow(",
    "xs.append(1)": "`push()`",
    "print(s.upper())": "`to_uppercase()`",
    "print(s.strip())": "`trim()`",
    "print(s.startswith(s))": "`starts_with",
    "for (k, v) in m.items() { print(k) }": "`iter()`",
    'let d = {"a": 1}': "`Map.from(",
    'var d = {}; d["a"] = 1': "`Map[Key, Value]()`",
    "let v = [x * 2 for x in xs]": ".map(",
    "let v = xs[1:2]": "`xs[a..b]`",
    "let f = lambda x: x": "closure",
    "let k = 1 if n > 0 else 2": "`if condition { a } else { b }`",
    "let a, b = 1, 2": "tuple",
    'raise Error("no")': "`return Err(",
    "pass": "`{}`",
    "let line = input()": "`std.io`",
    "print(math.PI)": "`import std.math`",
}
PYTHON_ITEMS = {
    "def main():\n    print(1)\n    return 2": "`fn`",
    "fn main():\n    print(1)": "braces",
    "class Point:\n    x: Int": "braces",
    "fn f(a, b) {}": "`name: Type`",
    "fn f(n: int) {}": "`Int`",
    "fn f(xs: list[Int]) {}": "`Array`",
    "fn f(m: dict[Int, Int]) {}": "`Map`",
    "from math import sqrt": "`import module",
    "import json": "`import std.json`",
    "import os": "`std.env`",
    'print("hello")': "`fn main()",
}
JAVASCRIPT_STATEMENTS = {
    "console.log(n);": "`print",
    "const x = n + 1;": "`let`",
    "let x = 1; x = 2;": "`var x`",
    "let x = null;": "`None`",
    "let x = undefined;": "`None`",
    "if (n === 1) { print(1) }": "`==`",
    "if (n > 1) print(1);": "braces",
    "for (let i = 0; i < n; i++) { print(i) }": "`for i in 0..n`",
    "for (const x of xs) { print(x) }": "`for item in items`",
    "var i = 0; i++;": "`+= 1`",
    "var i = 0; i--;": "`-= 1`",
    "let f = x => x + 1;": "closure",
    "let f = (a, b) => a + b;": "closure",
    "let f = function(x) { return x };": "closure",
    "let k = n > 0 ? 1 : 2;": "`if condition { a } else { b }`",
    "let k = o ?? 0;": "unwrap_or(",
    "print(`n is ${n}`);": "double quotes",
    "print(xs.length);": "`len()`",
    "print(xs.includes(1));": "`contains()`",
    'print(m.has("a"));': "`contains_key()`",
    "print(s.toUpperCase());": "`to_uppercase",
    "print(xs.indexOf(1));": "position(",
    "xs.forEach(|x| print(x));": "`.iter().for_each(",
    "print(xs.map(|x| x));": "`.iter().map(",
    "print(Math.sqrt(2.0));": "`x.sqrt()`",
    "let p = new Point(1, 2);": "no `new`",
    "let p = { x: 1, y: 2 };": "`struct`",
    "let v = [...xs, 1];": "`+`",
    'throw Error("no");': "`return Err(",
    "try { print(1) } catch (e) { print(2) }": "`Result`",
    "do { print(1) } while (n > 0);": "`loop",
    "/* note */": "`//`",
}
JAVASCRIPT_ITEMS = {
    "function main() {\n  print(1);\n}": "`fn`",
    "fn f(n: number) {}": "`F64`",
    "fn f(b: boolean) {}": "`Bool`",
    "fn f(xs: Int[]) {}": "`Array[Int]`",
    "fn f(): Int { 1 }": "`->",
    "interface Shape {}": "`trait`",
    "class P { x: Int, fn f(self) -> Int { this.x } }": "`self`",
    "class P {\n  constructor(x) {}\n}": "its constructor",
    "class P {\n  area() { return 1 }\n}": "`fn`",
    "class Dog extends Animal {}": "no inheritance",
    'import { read } from "fs";': "`import module",
    "let count = 0;": "no global variables",
}
SWIFT_STATEMENTS = {
    'print("n is \\(n)")': "${",
    "for i in 0..<n { print(i) }": "`a..b`",
    "for i in 1...n { print(i) }": "`a..=b`",
    "guard let x = o else { return }": "`let Some(",
    "if let x = o { print(x + 1) }": "`if let Some(",
    "print(o!)": "`.unwrap()`",
    "let x: Int? = None": "`Option[",
    "let v: [Int] = []": "`Array[Int]`",
    "let c: Shape = .Circle(1)": "leave out the `.`",
    "print(xs.isEmpty)": "`is_empty",
    "print(s.hasPrefix(s))": "`starts_with()`",
    "print(Double(n))": "`F64`",
    "let v = xs.iter().map { $0 * 2 }": "closure",
    "repeat { print(1) } while n > 0": "`loop",
}
SWIFT_ITEMS = {
    "import Foundation": "needs no import",
    "protocol Shape {}": "`trait`",
    "extension Int {}": "`extend",
    "struct P { var x: Int }": "no keyword",
    "struct P {\n  mutating func f() {}\n}": "(inout self)`",
    "struct P {\n  func f() {}\n}": "`fn`",
    "struct P {\n  static fn f() {}\n}": "no `self`",
    "struct P {\n  x: Int\n  init(x: Int) {}\n}": "its constructor",
    "enum E {\n  case a, b\n}": "no keyword",
    "public fn f() {}": "`pub`",
    "private fn f() {}": "`pub`",
    "fn f() throws {}": "`Result`",
    "fn f(_ n: Int) {}": "one name",
    "typealias N = Int": "`type",
    "struct P: Equatable {}": "`Eq`",
}
MISSPELT_STATEMENTS = {
    "let total = 1; print(totl)": "`total`",
    "prnt(1)": "`print`",
    "let t: Strng = s": "`String`",
    "xs.psuh(1)": "`push`",
    "print(Cirlce(1))": "`Circle`",
    "print(Shape.Sqare(1))": "`Square`",
    "print(Int.prase(s))": "`parse`",
    'print(s.pad_start(widht: 2))': "`width`",
    "print(fs.read_txt(s))": "`read_text`",
    "match o { Smoe(_) => (), None => () }": "`Some`",
    "retrun n": "`return`",
    "whlie n > 0 { break }": "`while`",
    "lte x = 1": "`let`",
    "if n > 0 { print(1) } esle { print(2) }": "`else`",
}
MISSPELT_ITEMS = {
    "import std.colections": "`std.collections`",
    "import geomtry": "`geometry`",
    "import std.fs.{read_txt}": "`read_text`",
    "fn f[Item](x: Itme) {}": "`Item`",
    "struct P { width: Int }\nfn f(p: P) -> Int { p.widht }": "`width`",
    "fn f[T: Odr](x: T) {}": "`Ord`",
    "@inlien fn f() {}": "did you mean `inline`",
    "strcut P {}": "did you mean `struct`",
    "fn f(n: Int)\n  requries n > 0\n{}": "`requires`",
    "struct P { width: Int }\nfn f(p: P) { let P(widht: _) = p }": "`width`",
    "struct P { width: Int, fn f(self) -> Int { widht } }": "`self.width`",
    "actor A { total: Int, be f() { print(self.totl) } }": "`total`",
    "actor A { be count() {} }\nfn f(a: A) { a.cuont() }": "`count`",
    "trait T { fn area(self) }\nstruct P: T { fn aera(self) {} }": "rename `aera`",
    "enum E { Alpha }\nfn f(e: E) { match e { Alhpa => () } }": "`Alpha`",
}


class AdviceTest(CommandTest):
    def assert_advice(self, statements: dict[str, str], items: dict[str, str]) -> None:
        self.write("geometry.wy", "")
        sources = {SETTING % text: advice for text, advice in statements.items()} | items
        for source, advice in sources.items():
            self.write("a.wy", source.encode())
            ran = self.withy("check", "a.wy")
            reports = re.split(r"(?m)^(?=a\.wy:\d+:\d+: )", ran.stderr)
            errors = [report for report in reports if re.match(r"\S+ error: ", report)]
            with self.subTest(source):
                self.assertEqual(len(errors), 1, ran.stderr)
                self.assertIn(advice, re.sub(r"(?m)^ *\d+ \|.*", "", errors[0]))

    def test_habits_from_rust(self) -> None:
        self.assert_advice(RUST_STATEMENTS, RUST_ITEMS)

    def test_habits_from_go(self) -> None:
        self.assert_advice(GO_STATEMENTS, GO_ITEMS)

    def test_habits_from_python(self) -> None:
        self.assert_advice(PYTHON_STATEMENTS, PYTHON_ITEMS)

    def test_habits_from_javascript(self) -> None:
        self.assert_advice(JAVASCRIPT_STATEMENTS, JAVASCRIPT_ITEMS)

    def test_habits_from_swift(self) -> None:
        self.assert_advice(SWIFT_STATEMENTS, SWIFT_ITEMS)

    def test_a_misspelt_name_gets_the_nearest(self) -> None:
        self.assert_advice(MISSPELT_STATEMENTS, MISSPELT_ITEMS)
