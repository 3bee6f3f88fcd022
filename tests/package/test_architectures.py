"""Which GPUs the kernels are built for, with stand-ins for nvcc and nvidia-smi."""

import os
import unittest

from example import SOURCE, PackageTest

KNOWN_TO_NVCC = {
    "12.0": "50 52 53 60 61 62 70 72 75 80 86 87 89 90",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}
CHOOSE = f"""include("{SOURCE}/cmake/CudaArchitectures.cmake")
metamarch_choose_architectures(nvcc)
message(STATUS "result: ${{CMAKE_CUDA_ARCHITECTURES}}")"""


class ArchitecturesTest(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.stand_in_nvcc("13.0")
        self.remove_driver()

    def stand_in_nvcc(self, version: str) -> None:
        listing = f"printf 'sm_%s\\n' {KNOWN_TO_NVCC[version]}"
        self.stand_in(
            "nvcc", f'if [ "$1" = --version ]; then echo release {version}; else {listing}; fi'
        )

    def remove_driver(self) -> None:
        self.stand_in("nvidia-smi", "echo 'NVML library version: 580.95'; exit 18")

    def configure(self, *options: str, body: str = CHOOSE, cudaarchs: str = "") -> str:
        project = "cmake_minimum_required(VERSION 3.22)\nproject(trial NONE)\n"
        (self.folder / "CMakeLists.txt").write_text(project + body)
        path = f"PATH={self.folder}/bin:{os.environ['PATH']}"
        cmake = ["cmake", "-G", "Ninja", "-B", "build", *options]
        return self.call("env", "-u", "CUDACXX", path, f"CUDAARCHS={cudaarchs}", *cmake)

    def chosen(self, *options: str, cudaarchs: str = "") -> str:
        return self.configure(*options, cudaarchs=cudaarchs).split("result: ")[1].split("\n")[0]

    def test_without_a_gpu_there_is_ptx_for_the_oldest(self) -> None:
        self.assertEqual(self.chosen(), "75-virtual")
        self.stand_in_nvcc("12.0")
        self.assertEqual(self.chosen(), "50-virtual")

    def test_each_kind_of_gpu_is_built_for_once(self) -> None:
        self.stand_in_driver("12.0", "8.6", "8.6")
        self.assertEqual(self.chosen(), "86;120")

    def test_a_gpu_that_appears_later_is_noticed_and_remembered(self) -> None:
        self.chosen()
        self.stand_in_driver("9.0")
        self.assertEqual(self.chosen(), "90")
        self.remove_driver()
        self.assertEqual(self.chosen(), "90")
        self.stand_in_driver("8.9")
        self.assertEqual(self.chosen(), "89")

    def test_a_gpu_newer_than_the_toolkit_gets_the_newest_that_it_knows(self) -> None:
        self.stand_in_nvcc("12.0")
        self.stand_in_driver("12.0")
        self.assertEqual(self.chosen(), "90")

    def test_a_gpu_that_the_toolkit_has_dropped_is_named_and_left_out(self) -> None:
        self.stand_in_driver("6.1", "8.6")
        self.assertIn("no longer supports this machine's sm_61", self.configure())
        self.assertEqual(self.chosen(), "86")

    def test_a_toolkit_that_supports_none_of_the_gpus_is_passed_over(self) -> None:
        self.stand_in_driver("3.5")  # Too old for any real toolkit on this machine as well.
        said = self.configure("-DMETAMARCH_CUDA=ON", body=f'include("{SOURCE}/cmake/Cuda.cmake")')
        self.assertIn(f"over {self.folder}/bin/nvcc, since it no longer supports", said)
        self.assertIn("building without CUDA", said)

    def test_a_package_has_every_generation(self) -> None:
        self.stand_in_driver("8.6")
        self.assertEqual(
            self.chosen("-DMETAMARCH_ALL_GPUS=ON"),
            "75-real;80-real;90-real;100-real;110-real;120-real;120-virtual",
        )
        self.assertEqual(self.chosen("-DMETAMARCH_ALL_GPUS=OFF"), "86")

    def test_the_users_choice_stays_even_if_it_was_also_ours(self) -> None:
        self.stand_in_driver("8.6")
        self.assertEqual(self.chosen(), "86")
        self.assertEqual(self.chosen("-DCMAKE_CUDA_ARCHITECTURES=86"), "86")
        self.stand_in_driver("9.0")
        self.assertEqual(self.chosen(), "86")
        self.assertEqual(self.chosen("-UCMAKE_CUDA_ARCHITECTURES"), "90")

    def test_cudaarchs_replaces_an_earlier_choice_of_ours(self) -> None:
        self.chosen()
        self.assertEqual(self.chosen(cudaarchs="80-real;90"), "80-real;90")
        self.assertEqual(self.chosen(), "80-real;90")

    def test_a_parent_projects_choice_stays(self) -> None:
        self.chosen()
        said = self.configure(body="set(CMAKE_CUDA_ARCHITECTURES 80)\n" + CHOOSE)
        self.assertIn("result: 80\n", said)


if __name__ == "__main__":
    unittest.main()
