"""The code of docs/embedding.md, built against an installed copy of the collector."""

import re
import shutil
from pathlib import Path

from harness import ROOT, process
from harness.command import CommandTest

GUIDE = (ROOT / "docs/embedding.md").read_text()
WARNINGS = "-Wall -Wextra -Werror"


def blocks(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.S)


class EmbeddingTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("guide.c", "\n".join(blocks("c")))
        self.prefix = self.folder / ".local"

    def script(self, text: str) -> process.Finished:
        variables = {
            "HOME": str(self.folder),
            "PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig"),
            "LD_LIBRARY_PATH": str(self.prefix / "lib"),
        }
        return process.run(["sh", "-ec", text], self.folder, variables).expect_status(0)

    def install(self, prefix: Path) -> None:
        command = ["cmake", "--install", self.build, "--component", "wgc", "--prefix", prefix]
        process.run([str(word) for word in command], self.folder).expect_status(0)

    def assert_guide_runs(self, command: str) -> None:
        ran = self.script(command)
        self.assertEqual(ran.stdout, blocks("text")[0])
        self.assertIn("Vector", ran.stderr, "the snapshot names the kinds")

    def test_the_guides_commands_work_on_the_folder_alone(self) -> None:
        shutil.copytree(ROOT / "gc", self.folder / "gc")
        self.script("".join(blocks("sh")))
        self.assertIn("libwgc.so", self.script("ldd guide").stdout)
        self.assert_guide_runs("./guide")
        self.assert_guide_runs("GUIDE_STRESS=1 ./guide")

    def test_cmake_finds_a_copy_that_was_moved_to_a_path_with_spaces(self) -> None:
        self.install(self.prefix)
        self.prefix.rename(self.folder / "some place")
        self.write("CMakeLists.txt", blocks("cmake")[0])
        self.script(
            f'cmake -G Ninja -B out -DCMAKE_PREFIX_PATH="$PWD/some place" '
            f'-DCMAKE_C_FLAGS="{WARNINGS}" && cmake --build out'
        )
        self.assertNotIn("libwgc", self.script("ldd out/guide").stdout)
        self.assert_guide_runs("out/guide")

    def test_it_is_also_cplusplus(self) -> None:
        self.install(self.prefix)
        self.script(
            f"g++ -std=c++20 -O2 {WARNINGS} -Wno-missing-field-initializers "
            "-x c++ guide.c $(pkg-config --cflags --libs wgc) -o guide"
        )
        self.assert_guide_runs("./guide")

    def test_a_client_may_use_any_name_but_ours(self) -> None:
        self.install(self.prefix)
        listing = self.script(
            "nm -g --defined-only -j .local/lib/libwgc.a; "
            "nm -D --defined-only -j .local/lib/libwgc.so"
        )
        names = [name for name in listing.stdout.split() if not name.endswith(":")]
        self.assertEqual(names.count("wgc_collect"), 2)
        self.assertEqual([name for name in names if "wgc_" not in name], [])
