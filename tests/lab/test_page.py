"""The lab in the window, worked with a real mouse and keyboard under Xvfb."""

import unittest
from pathlib import Path

from answers import changed, solution
from driver import Window, WindowTest, changed_share


class PageTest(WindowTest):
    screen_size = (1440, 900)

    def open_page(self, name: str, **variables: str) -> Window:
        window = self.start("view", "--samples", "16", "--tab", "tutorial", **variables)
        self.go_to(window, name)
        return window

    def go_to(self, window: Window, name: str) -> None:
        if not window.shows(f"tutorial/page/{name}"):
            window.scroll("tutorial/contents", 10)
        window.click(f"tutorial/page/{name}")

    def file(self, name: str) -> Path:
        return self.folder / "config" / "metamarch" / "lab" / f"{name}.cu"

    def edit_outside(self, window: Window, name: str, source: str) -> None:
        self.file(name).write_text(source)
        window.wait_for("lab/text", source)

    def test_a_kernel_without_its_guard_is_found_mended_and_ticked(self) -> None:
        window = self.open_page("add")
        window.key("ctrl+a")
        window.enter("__global__ void add(const float* a, const float* b, float* c, int n) {")
        window.enter("int i = blockIdx.x * blockDim.x + threadIdx.x;")
        window.enter("c[i] = a[i] + b[i];")
        window.type("}")
        self.assertEqual(self.file("add").read_text(), window.value("lab/text"))
        self.assertEqual(window.value("lab/state"), "new")

        window.click("Run")
        window.wait_for("lab/state", "failed")
        self.assertRegex(window.value("lab/finding/0"), "^out-of-bounds: .*threads 232 to 255")
        self.assertEqual(window.value("lab/marks"), "3")
        self.assertEqual(window.value("tutorial/tick/add"), 0)
        self.assertIn("warp 7 of block 3", window.value("lab/request"))

        window.click("lab/finding/0")
        window.type("if (i < n) ")
        window.key("ctrl+s", "ctrl+Return")
        window.wait_for("lab/state", "passed")
        self.assertEqual((window.value("tutorial/tick/add"), window.value("lab/marks")), (1, ""))
        self.assertEqual(window.value("dialog"), "")
        typed = window.value("lab/text")

        window.click("Start over")
        self.assertIn("Which element", window.value("lab/text"))
        window.key("ctrl+z")
        window.kill()
        window = self.open_page("add")
        self.assertEqual((window.value("tutorial/tick/add"), window.value("lab/text")), (1, typed))

    def test_the_window_outlives_an_endless_loop_and_a_wild_pointer(self) -> None:
        window = self.open_page("add")
        for mistake, kind in [("for (;;) c[0] = 0;", "timeout"), ("*(int*)8 = 0;", "crash")]:
            self.edit_outside(window, "add", changed("add", "if (i < n)", mistake))
            window.key("F5")
            window.wait_for("lab/state", "failed")
            self.assertRegex(window.value("lab/finding/0"), f"^{kind}")

    def test_the_pictures_show_sectors_and_banks(self) -> None:
        window = self.open_page("transpose")
        window.click("Run")
        window.wait_for("lab/site", "Line 9 writes out[]")
        self.assertIn("32 sectors", window.value("lab/request/cost"))
        window.click("lab/site/0")
        self.assertIn("4 sectors", window.value("lab/request/cost"))
        window.click("lab/array")
        self.assertRegex(window.value("lab/element"), r"Thread \(.*\) of block \(.*\) reads in\[")

        self.go_to(window, "banks")
        window.click("Run")
        window.wait_for("lab/site", "Line 12 reads tile[]")
        self.assertIn("31 bank conflicts", window.value("lab/request/cost"))

    def test_the_learners_kernels_draw_the_moving_metaballs(self) -> None:
        window = self.open_page("field")
        self.edit_outside(window, "field", solution("field"))
        window.click("Run")
        window.wait_for("lab/state", "passed")
        self.go_to(window, "triangles")
        window.click("Run")
        view = window.rectangle("lab/preview")
        self.assertEqual(window.value("lab/state"), "failed")
        self.assertIn("Your kernels: triangles, field", window.value("lab/surface"))
        before = self.display.pixels(view)
        window.wait_until("motion", lambda: changed_share(before, self.display.pixels(view)) > 0.05)

    def test_free_play_meshes_and_exports_a_function(self) -> None:
        window = self.open_page("play")
        window.click("Run")
        window.wait_until("a surface", lambda: (window.value("lab/triangles") or 0) > 1000)
        window.click("Export…")
        text = window.value("lab/text")
        window.enter("shape.ply")
        window.wait_until("the file", lambda: "Wrote" in window.value("lab/exported"))
        self.assertGreater((self.folder / "shape.ply").stat().st_size, 1e6)
        self.assertEqual(window.value("lab/text"), text)

    def test_says_which_compiler_to_get(self) -> None:
        tools = self.folder / "tools"
        tools.mkdir()
        (tools / "xdotool").symlink_to("/usr/bin/xdotool")
        window = self.open_page("add", PATH=str(tools))
        window.click("Run")
        window.wait_for("lab/state", "stopped")
        self.assertIn("apt install g++", window.value("lab/failure"))


if __name__ == "__main__":
    unittest.main()
