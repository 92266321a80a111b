"""Installed copies, and the packages."""

import os
import re
import shutil
from pathlib import Path

from harness import ROOT, process
from harness.command import HELLO, CommandTest

AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


class InstallTest(CommandTest):
    def package(self, generator: str, pattern: str) -> Path:
        settings = self.build / "CPackConfig.cmake"
        command = ["cpack", "--config", str(settings), "-G", generator, "-B", str(self.folder)]
        process.run(command, self.folder).expect_status(0)
        [package] = self.folder.glob(pattern)
        return package

    def test_the_tarball_serves_another_user_in_a_path_with_spaces(self) -> None:
        tarball = self.package("TGZ", "withy-*.tar.gz")
        home = self.folder / "some home"
        home.mkdir()
        is_root = os.geteuid() == 0
        if is_root:
            self.folder.chmod(0o755)
            tarball.chmod(0o644)
            shutil.chown(home, "nobody")
        script = """
            tar -xf "$1" && mv withy-* "the tools"
            mkdir bin && ln -s "../the tools/bin/withy" bin && PATH="$HOME/bin:$PATH"
            withy new hello > /dev/null && cd hello && withy run && withy test
            withy build --emit=c > ../hello.c
            withy explain read-only > /dev/null
        """
        command = [*(AS_NOBODY if is_root else []), "sh", "-ec", script, "sh", str(tarball)]
        ran = process.run(command, home, {"HOME": str(home), "XDG_CACHE_HOME": ""})
        self.assertRegex(ran.expect_status(0).stdout, r"(?s)^Hello, world!\n.*2 passed, 0 failed")

        # Nothing leads back to the checkout.
        tools = home / "the tools"
        self.assertEqual([p for p in tools.rglob("*") if not p.resolve().is_relative_to(tools)], [])
        emitted = (home / "hello.c").read_text()
        self.assertIn(str(tools), emitted)
        self.assertNotIn(f'"{ROOT}/', emitted)
        for name in ("libwgc.a", "libwgc.so", "wgc/libgc.so.1", "withy/libwithy_thread.a"):
            self.assertTrue((tools / "lib" / name).exists(), name)

    def test_the_debian_package_needs_all_that_programs_link(self) -> None:
        package = self.package("DEB", "withy_*.deb")

        def field(name: str) -> list[str]:
            text = self.shell(f"dpkg-deb --field {package.name} {name}").expect_status(0).stdout
            return [entry.split()[0] for entry in text.split(",")]

        library = "".join(path.read_text() for path in (ROOT / "std").rglob("*.wy"))
        linked = set(re.findall(r'^[^/\n]*@link\("(.*?)"\)', library, re.M))
        self.assertIn("gmp", linked)
        depends = field("Depends")
        for name in linked:
            search = f'dpkg-query --search "/usr/lib/*/lib{name}.so"'
            self.assertIn(self.shell(search).expect_status(0).stdout.split(":")[0], depends)
        self.assertLessEqual({"gcc", "libc6-dev", "libjansson4"}, set(depends))
        self.assertEqual(field("Recommends"), ["z3"])

        self.shell(f"dpkg-deb --extract {package.name} root").expect_status(0)
        self.executable = self.folder / "root/usr/bin/withy"
        self.write("a.wy", HELLO)
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")

    def test_an_installation_leaves_nothing_of_the_last_ones_library(self) -> None:
        self.write("stage/a prefix/lib/withy/std/prelude/gone.wy", "not Withy")
        install = ["cmake", "--install", str(self.build), "--prefix", "/a prefix"]
        process.run(install, self.folder, {"DESTDIR": f"{self.folder}/stage"}).expect_status(0)
        self.executable = self.folder / "stage/a prefix/bin/withy"
        self.write("a.wy", HELLO)
        self.assert_prints(self.withy("run", "a.wy"), "hello\n")
