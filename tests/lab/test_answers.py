"""The emulator's verdict on starting files, solutions, other right answers and usual mistakes."""

import unittest

from answers import FILES, MISTAKES, RIGHT, solution
from checking import check, exercises


class AnswersTest(unittest.TestCase):
    def test_every_starting_file_compiles_and_fails(self) -> None:
        for name in exercises():
            with self.subTest(name):
                report = check(name, (FILES / f"{name}.cu").read_text())
                self.assertFalse(report["passed"])
                self.assertNotEqual(report["findings"][0]["kind"], "compile")

    def test_every_solution_passes(self) -> None:
        for name in exercises():
            with self.subTest(name):
                self.assertEqual(check(name, solution(name))["findings"], [])

    def test_other_right_answers_get_no_finding(self) -> None:
        for answer in RIGHT:
            with self.subTest(f"{answer.exercise}: {answer.name}"):
                self.assertEqual(check(answer.exercise, answer.source)["findings"], [])

    def test_mistakes_get_the_right_finding_at_the_right_line(self) -> None:
        for answer in MISTAKES:
            with self.subTest(f"{answer.exercise}: {answer.name}"):
                first = check(answer.exercise, answer.source)["findings"][0]
                self.assertEqual((first["kind"], first["line"]), (answer.kind, answer.line), first)
                self.assertIn(answer.says, first["message"])


if __name__ == "__main__":
    unittest.main()
