"""How the emulator runs a warp, and what it counts."""

import unittest

from answers import FILES, add
from checking import check


class WarpsTest(unittest.TestCase):
    def test_counts_sectors_and_bank_conflicts(self) -> None:
        # The image has 96 x 64 elements, which is 192 warps.
        for file, stores, conflicts in [
            ("transpose.cu", 32, 0),
            ("transpose.solved.cu", 4, 31),
            ("banks.solved.cu", 4, 0),
        ]:
            with self.subTest(file):
                report = check("transpose", (FILES / file).read_text())
                self.assertEqual(report["loads"]["sectors"], 192 * 4)
                self.assertEqual(report["stores"]["sectors"], 192 * stores)
                self.assertEqual(report["sectors_per_request"], (4 + stores) / 2)
                self.assertEqual(report["bank_conflicts"], 192 * conflicts)

    def test_lanes_that_branch_in_different_turns_of_a_loop_are_not_one_request(self) -> None:
        report = check(
            "add", add("for (int k = 0; k < 4; ++k) if (i < 32 && i % 4 == k) c[i] = 0;")
        )
        self.assertEqual((report["stores"]["requests"], report["stores"]["sectors"]), (4, 16))

    def test_lanes_meet_again_after_a_loop_of_uneven_length(self) -> None:
        report = check(
            "add", add("int s = 0; for (int k = 0; k < i % 5; ++k) ++s; c[i % 992] = 0;")
        )
        self.assertEqual(report["stores"]["requests"], 32)

    def test_lanes_that_read_one_word_do_not_conflict(self) -> None:
        source = add(
            "__shared__ float s[64]; __shared__ double d[32]; c[0] = s[i % 2] + d[i % 32];"
        )
        self.assertEqual(check("add", source)["bank_conflicts"], 0)

    def test_warp_functions_give_cudas_values(self) -> None:
        source = add(r"""int lane = i % 32;
  int up = __shfl_up_sync(~0u, lane, 2, 8), down = __shfl_down_sync(~0u, lane, 2, 8);
  int from = __shfl_sync(~0u, lane, 9, 8), odd = __syncthreads_count(i % 2);
  unsigned low = __ballot_sync(~0u, lane < 3), active = lane % 4 == 1 ? __activemask() : 0;
  if (i == 9 || i == 14) printf("%d %d %d %d %x %x\n", up, down, from, odd, low, active);""")
        lines = check("add", source)["output"].splitlines()
        self.assertCountEqual(lines, ["9 11 9 128 7 22222222", "12 14 9 128 7 0"])

    def test_a_thread_may_wait_for_another_of_its_block(self) -> None:
        source = add("""__shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 0) while (atomicAdd(&flag, 0) == 0) {}
  if (threadIdx.x == 255) atomicExch(&flag, 1);
  if (i < n) c[i] = a[i] + b[i];""")
        self.assertEqual(check("add", source)["findings"], [])


if __name__ == "__main__":
    unittest.main()
