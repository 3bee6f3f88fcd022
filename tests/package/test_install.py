"""What `cmake --install` and the .deb give works on its own."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from example import BUILD, SOURCE, PackageTest


def can_hide_folders() -> bool:
    probe = ["unshare", "--map-root-user", "--mount", "true"]
    return subprocess.run(probe, capture_output=True).returncode == 0


class InstallTest(PackageTest):
    def install(self) -> Path:
        """Returns the prefix, which has been moved since."""
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def check_contents(self, prefix: Path) -> None:
        entry = prefix / "share/applications/metamarch.desktop"
        self.assertEqual(self.call("desktop-file-validate", entry), "")
        self.assertIn("Icon=metamarch\n", entry.read_text())
        self.assertTrue(list(prefix.glob("share/icons/hicolor/*/apps/metamarch.*")))
        for notice in ("LICENSE", "THIRD_PARTY.md", "FONTS"):
            self.assertTrue((prefix / "share/doc/metamarch" / notice).is_file(), notice)
        self.assertTrue((prefix / "include/metamarch/mesher.hpp").is_file())
        for file in next(prefix.glob("lib*/**/cmake/metamarch")).iterdir():
            self.assertNotIn(str(SOURCE), file.read_text())
        mesh = self.call(prefix / "bin/metamarch", "export", "classic", "-o", "a.stl", "--json")
        self.assertIs(json.loads(mesh)["closed"], True)

    def test_the_installed_files(self) -> None:
        self.check_contents(self.install())

    def test_the_example_finds_the_package(self) -> None:
        self.check_example(f"-DCMAKE_PREFIX_PATH={self.install()}")

    @unittest.skipUnless(can_hide_folders(), "this system has no unprivileged mount namespaces")
    def test_the_program_needs_neither_source_nor_build_folder(self) -> None:
        program = self.install() / "bin/metamarch"
        # Empty folders cover the two, for this one command only.
        cover = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
        alone = ["unshare", "--map-root-user", "--mount", "sh", "-c", cover, "sh"]
        alone += [str(BUILD), str(SOURCE), "env", f"XDG_CONFIG_HOME={self.folder}", str(program)]
        window = self.call("xvfb-run", "-a", *alone, "view", "--frames", "2", "--json")
        self.assertGreater(json.loads(window)["triangles"], 0)
        mesh = self.call(*alone, "export", "classic", "-o", "a.ply", "--json")
        self.assertGreater(json.loads(mesh)["triangles"], 0)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "there are no Debian packaging tools")
    def test_the_deb(self) -> None:
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        deb = next(self.folder.glob("metamarch_*.deb"))
        depends = self.call("dpkg-deb", "--field", deb, "Depends")
        self.assertIn("libsdl2", depends)
        self.assertNotRegex(depends, "cuda|nvidia")
        self.call("dpkg-deb", "--extract", deb, "root")
        self.check_contents(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
