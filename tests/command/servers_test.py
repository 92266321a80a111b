"""The example servers on loopback, with real clients and with unruly ones."""

import random
import resource
import socket
import struct
from contextlib import ExitStack, suppress
from typing import ClassVar

from harness import ROOT, process
from harness.command import CommandTest
from harness.servers import HOST, Server, wait_until

CROWD = 5000
MEGABYTE = 1 << 20


def receive_until(client: socket.socket, ending: bytes | None) -> bytes:
    received = b""
    while not (ending and received.endswith(ending)) and (more := client.recv(MEGABYTE)):
        received += more
    return received


def vanish(client: socket.socket) -> None:
    """Resets the connection."""
    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()


class ServerTest(CommandTest):
    """After each test the server must answer, have no more descriptors, and end cleanly."""

    example: ClassVar[str]
    greeting: ClassVar[bytes]
    answer_ending: ClassVar[bytes]

    def setUp(self) -> None:
        super().setUp()
        self.program = self.folder / self.example
        source = str(ROOT / f"examples/{self.example}.wy")
        shared_cache = {"XDG_CACHE_HOME": str(self.build / "test-cache")}
        self.withy("build", source, "-o", self.example, variables=shared_cache).expect_status(0)
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))

    def start(self, limits: str = "-Sn 1024") -> Server:
        server = Server(["sh", "-c", f'ulimit {limits} && exec "$0" 0', self.program])
        self.addCleanup(server.close)
        self.addCleanup(self.check_health, server, server.descriptors)
        return server

    def check_health(self, server: Server, descriptors: int) -> None:
        with server.connect() as client:
            self.greet(client)
        wait_until(lambda: server.descriptors == descriptors, "every connection was closed")
        self.assertEqual(server.stop(), 0)

    def greet(self, client: socket.socket) -> None:
        client.sendall(self.greeting)
        self.expect_answer(client)

    def expect_answer(self, client: socket.socket) -> None:
        self.assertTrue(receive_until(client, self.answer_ending).endswith(self.answer_ending))

    def tool(self, *words: str, stdin: str = "") -> str:
        return process.run(words, self.folder, stdin=stdin).expect_status(0).stdout

    def converse(self, server: Server, request: bytes) -> bytes:
        with server.connect() as client:
            client.sendall(request)
            client.shutdown(socket.SHUT_WR)
            return receive_until(client, None)

    def serve_a_crowd(self) -> None:
        server = self.start()
        with ExitStack() as stack:
            crowd = [stack.enter_context(server.connect()) for _ in range(CROWD)]
            for _ in range(2):
                for client in crowd:
                    client.sendall(self.greeting)
                for client in crowd:
                    self.expect_answer(client)
            self.assertGreater(server.descriptors, CROWD)
            self.assertLess(server.peak_bytes, 160 * MEGABYTE)

    def outlast_a_lack_of_descriptors(self) -> None:
        server = self.start("-n 40")
        for client in [server.connect() for _ in range(60)]:
            with client:
                self.greet(client)

    def outlast_broken_requests(self, request: bytes) -> None:
        server = self.start()
        with ExitStack() as stack:
            for length in range(len(request) + 1):
                stack.enter_context(server.connect()).sendall(request[:length])
                gone = server.connect()
                gone.sendall(request[:length])
                vanish(gone)
            self.greet(stack.enter_context(server.connect()))
        generator = random.Random(1)
        for _ in range(300):
            mutant = bytearray(request)
            for _ in range(generator.randint(1, 3)):
                mutant[generator.randrange(len(mutant))] = generator.choice(b"\r\n\0 :-19*$\xff")
            with suppress(OSError):
                self.converse(server, bytes(mutant))

    def hold_back_a_deaf_client(self, server: Server, request: bytes) -> None:
        """`request` has a large answer."""
        with server.connect() as deaf:
            deaf.settimeout(0.3)
            with self.assertRaises(TimeoutError):
                for _ in range(512):
                    deaf.sendall(request * (MEGABYTE // len(request)))
            self.assertLess(server.peak_bytes, 64 * MEGABYTE)


class KeyValueServerTest(ServerTest):
    example = "kv_server"
    greeting = b"PING\r\n"
    answer_ending = b"+PONG\r\n"

    def redis_cli(self, server: Server, script: str) -> list[str]:
        return self.tool("redis-cli", "-h", HOST, "-p", str(server.port), stdin=script).split("\n")

    def test_redis_cli(self) -> None:
        script = 'set a "x y"\nget a\nincr n\nrpush l p q\nlrange l 0 -1\nttl a\ndel a n z\n'
        answers = ["OK", "x y", "1", "2", "p", "q", "-1", "2", ""]
        self.assertEqual(self.redis_cli(self.start(), script), answers)

    def test_redis_benchmark_loses_no_increment(self) -> None:
        server = self.start()
        for depth in ("1", "16"):
            options = ["-h", HOST, "-p", str(server.port), "-n", "4000", "-P", depth, "--csv"]
            report = self.tool("redis-benchmark", "-t", "set,get,incr", *options)
            self.assertRegex(report, r'"SET".*\n"GET".*\n"INCR"')
        self.assertEqual(self.redis_cli(server, "get counter:__rand_int__\n")[0], "8000")

    def test_values_are_any_bytes(self) -> None:
        value = bytes(range(256)) * 4096
        bulk = b"$%d\r\n%s\r\n" % (len(value), value)
        request = b"*3\r\n$3\r\nSET\r\n$1\r\nk\r\n" + bulk + b"GET k\r\n"
        self.assertEqual(self.converse(self.start(), request), b"+OK\r\n" + bulk)

    def test_a_blocked_client_that_leaves_takes_no_item(self) -> None:
        server = self.start()
        self.assertEqual(self.converse(server, b"BLPOP jobs 0\r\n"), b"$-1\r\n")
        self.assertEqual(self.converse(server, b"RPUSH jobs a\r\nLLEN jobs\r\n"), b":1\r\n:1\r\n")

    def test_oversized_requests(self) -> None:
        server = self.start()
        for request in (b"*9999999999999999999999\r\n", b"*1\r\n$99999999\r\n", b"x" * 65536):
            self.assertRegex(self.converse(server, request), rb"^-ERR Protocol error")

    def test_a_crowd(self) -> None:
        self.serve_a_crowd()

    def test_a_lack_of_descriptors(self) -> None:
        self.outlast_a_lack_of_descriptors()

    def test_clients_that_stall_vanish_or_talk_nonsense(self) -> None:
        self.outlast_broken_requests(b"*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$5\r\nvalue\r\n")

    def test_a_client_that_never_reads(self) -> None:
        server = self.start()
        self.converse(server, b"SET k " + b"v" * 60000 + b"\r\n")
        self.hold_back_a_deaf_client(server, b"GET k\r\n")


class HttpServerTest(ServerTest):
    example = "http_server"
    greeting = b"GET / HTTP/1.1\r\nHost: h\r\n\r\n"
    answer_ending = b"Hello, world!\n"

    def curl(self, *words: str, stdin: str = "") -> str:
        return self.tool("curl", "-q", "--silent", "--noproxy", "*", *words, stdin=stdin)

    def test_curl_keeps_its_connection(self) -> None:
        server = self.start()
        urls = [server.url("/hello/A%20B"), server.url("/nothing")]
        said = self.curl("--write-out", "%{http_code} %{num_connects}\n", *urls)
        self.assertEqual(said, "Hello, A B!\n200 1\nnot found\n404 0\n")
        date = r"\r\ndate: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\r\n"
        self.assertRegex(self.curl("--head", "--http2", server.url()), date)

    def test_curl_uploads_in_chunks_and_meets_the_limit(self) -> None:
        upload = ["-X", "POST", "--upload-file", "-", self.start().url("/echo")]
        body = "0123456789" * 300_000
        self.assertEqual(self.curl(*upload, stdin=body), body)
        self.assertRegex(self.curl(*upload, stdin=body * 4), "^Payload Too Large")

    def test_wrk(self) -> None:
        report = self.tool("wrk", "-t1", "-c20", "-d1s", "--timeout", "60s", self.start().url())
        self.assertRegex(report, r" [1-9]\d* requests in ")
        self.assertNotRegex(report, "Socket errors|Non-2xx")

    def test_a_refusal_reaches_a_client_that_is_still_sending(self) -> None:
        server = self.start()
        long_head = b"GET / HTTP/1.1\r\nx: " + b"y" * (8 * MEGABYTE)
        self.assertRegex(self.converse(server, long_head), rb"^HTTP/1.1 431 ")

    def test_a_request_in_single_bytes(self) -> None:
        with self.start().connect() as client:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for byte in b"POST /echo HTTP/1.1\r\nContent-Length: 3\r\n\r\nabc":
                client.sendall(bytes([byte]))
            self.assertRegex(receive_until(client, b"\r\n\r\nabc"), rb"^HTTP/1.1 200 ")

    def test_a_crowd(self) -> None:
        self.serve_a_crowd()

    def test_a_lack_of_descriptors(self) -> None:
        self.outlast_a_lack_of_descriptors()

    def test_clients_that_stall_vanish_or_talk_nonsense(self) -> None:
        head = b"PUT /notes/a%20 HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n"
        self.outlast_broken_requests(head + b"2\r\nab\r\n0\r\n\r\n")

    def test_a_client_that_never_reads(self) -> None:
        server = self.start()
        self.curl("-X", "PUT", "--data", "v" * 60000, server.url("/notes/n"))
        self.hold_back_a_deaf_client(server, b"GET /notes/n HTTP/1.1\r\n\r\n")


class LinkingTest(CommandTest):
    def test_only_a_program_that_uses_the_loop_links_it(self) -> None:
        uses = {
            "Instant.now()": "",
            "await time.sleep(Duration.from_secs(0))": "uv",
            'await http.get("nowhere")': "http_parser uv",
        }
        imports = "import std.http\nimport std.time\nimport std.time.{Duration, Instant}\n"
        for expression, libraries in uses.items():
            self.write("a.wy", f"{imports}fn main() {{ print({expression}) }}")
            self.withy("build", "a.wy", "-o", "a").expect_status(0)
            needed = self.shell("readelf -d a").stdout
            found = [name for name in ("http_parser", "uv") if f"[lib{name}." in needed]
            self.assertEqual(" ".join(found), libraries)
