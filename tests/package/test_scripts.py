"""run.sh and its set-up, on a copy of the scripts and with stand-ins for apt and CMake."""

import os
import shutil
import subprocess
import unittest

from example import BUILD, SOURCE, PackageTest


@unittest.skipUnless(shutil.which("dpkg"), "this is not Debian or Ubuntu")
class ScriptsTest(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.checkout = self.folder / "my checkout"
        shutil.copytree(SOURCE / "scripts", self.checkout / "scripts")
        shutil.copy(SOURCE / "run.sh", self.checkout)
        (self.checkout / "build").mkdir()
        (self.checkout / "build/metamarch").symlink_to(BUILD / "metamarch")
        self.stand_in("cmake", "echo building")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", f'echo "$*" >> "{self.folder}/apt.log"')
        self.stand_in("apt-cache", "echo '  Candidate: 2.0'")
        self.stand_in("nvidia-smi", "exit 1")
        self.want("build dpkg")

    def want(self, *lines: str) -> None:
        (self.checkout / "scripts/packages.txt").write_text("\n".join(lines) + "\n")

    def run_sh(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        environment = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
        environment["PATH"] = f"{self.folder}/bin:{environment['PATH']}"
        command = [str(self.checkout / "run.sh"), *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def test_with_no_display_it_writes_a_picture_and_a_mesh(self) -> None:
        run = self.run_sh()
        self.assertEqual(run.returncode, 0, run.stderr)
        for name, start in (("classic.png", b"\x89PNG"), ("classic.ply", b"ply")):
            file = self.checkout / "build" / name
            self.assertIn(str(file), run.stdout)
            self.assertTrue(file.read_bytes().startswith(start))
        self.assertFalse((self.folder / "apt.log").exists())

    def test_arguments_and_standard_output_are_the_programs(self) -> None:
        run = self.run_sh("export", "classic", "-o", "my mesh.stl", "--json")
        self.assertTrue(run.stdout.startswith("{"), run.stdout)
        self.assertTrue((self.folder / "my mesh.stl").exists())

    def test_it_installs_only_what_is_missing_and_says_so(self) -> None:
        self.want("build dpkg", "build libabsent-dev 1.5", "test absent-tool")
        self.assertIn("Installing missing packages: libabsent-dev\n", self.run_sh("info").stderr)
        self.assertRegex((self.folder / "apt.log").read_text(), r"install [-\w ]* libabsent-dev\n$")

    def test_it_names_a_package_that_the_release_has_too_old(self) -> None:
        self.want("build libabsent-dev 3")
        run = self.run_sh("info")
        self.assertEqual(run.returncode, 1)
        self.assertIn("libabsent-dev: version 2.0 is older than 3", run.stderr)
        self.assertNotIn("install", (self.folder / "apt.log").read_text())

    def advice(self, banner: str, *cards: str, has_cuda: str = "OFF") -> str:
        """What run.sh says beside a driver with this banner and these compute capabilities."""
        self.stand_in_driver(*cards, banner=banner)
        cache = f"METAMARCH_CUDA:BOOL=ON\nMETAMARCH_HAS_CUDA:INTERNAL={has_cuda}\n"
        (self.checkout / "build/CMakeCache.txt").write_text(cache)
        run = self.run_sh("--version")
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stderr

    def test_a_driver_without_nvcc_gets_the_steps_for_its_major_version(self) -> None:
        for banner, cards, major in (
            ("Driver Version: 550.54.15   CUDA Version: 12.4", ["8.6"], 12),
            ("Driver Version: 580.95.05   CUDA Version: 13.0", ["7.5", "12.0"], 13),
            ("KMD Version: 610.43.02   CUDA UMD Version: 13.3", ["9.0"], 13),
            ("Driver Version: 580.95.05   CUDA Version: 13.0", ["8.6", "7.0"], 12),
            ("KMD Version: 610.43.02   CUDA UMD Version: 13.3", ["6.1"], 12),
            ("Driver Version: 580.95.05   CUDA Version: N/A", ["[N/A]"], 12),
        ):
            with self.subTest(banner=banner, cards=cards):
                self.assertIn(f"install cuda-toolkit-{major}\n", self.advice(banner, *cards))

    def test_a_driver_from_before_cuda_12_gets_no_toolkit(self) -> None:
        advice = self.advice("Driver Version: 520.61.05   CUDA Version: 11.8", "8.6")
        self.assertIn("update the driver to 525", advice)
        self.assertNotIn("cuda-toolkit", advice)

    def test_a_build_with_cuda_gets_no_steps(self) -> None:
        self.assertNotIn("cuda-toolkit", self.advice("CUDA Version: 12.4", "8.6", has_cuda="ON"))


if __name__ == "__main__":
    unittest.main()
