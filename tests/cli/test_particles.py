"""The surfaces that particles get, the arrays that they carry, and strays among them."""

import struct
import unittest
from typing import Any

import numpy as np
from program import ProgramTest, columns, read_glb, read_ply


def block(*size: int, jitter: float = 0.25) -> Any:
    points = np.indices(size).reshape(3, -1).T
    return points + np.random.default_rng(1).uniform(-jitter, jitter, points.shape)


def atom(name: str, letter: str, residue: str, x: float) -> str:
    return (
        f"ATOM      1  {name:<3}{letter}{residue} A   1    {x:8.3f}   0.000   0.000  0.50  0.00\n"
    )


class Surfaces(ProgramTest):
    def test_each_kind_of_particle_gets_its_own(self) -> None:
        even = self.save("even.npy", block(8, 8, 8))
        (self.folder / "water.xyz").write_text("3\n\nO 0 0 0\nH 1 0 0\nH 0 1 0\n")
        for surface, *arguments in (
            ("fluid", even),
            ("blobs", even, "--radius", 1),
            ("blobs", even, "--iso", 0.5),
            ("molecular", even, "--probe", 1),
            ("blobs", self.save("radii.npy", np.c_[block(8, 8, 8), np.ones(512)])),
            ("blobs", self.save("random.npy", np.random.default_rng(1).normal(size=(5000, 3)))),
            ("molecular", "water.xyz"),
            ("blobs", "water.xyz", "--radius", 1),
        ):
            self.assertEqual(self.info(*arguments)["surface"], surface, arguments)
        self.call("export", even, "-o", "a.ply", "--surface", "fluid", "--iso", 1, status=1)
        self.assertIn("only blobs have a level", self.stderr)
        self.export(even, "a.ply", "--surface", "blobs", "--probe", 1)
        self.assertIn("--probe is ignored", self.stderr)

    def test_a_fluid_has_its_particles_volume_at_any_scale_and_depth(self) -> None:
        for size, tolerance in (((30, 20, 30), 0.01), ((20, 2, 20), 0.12), ((20, 1, 20), 0.2)):
            for spacing in (1e-3, 40):
                result = self.export(self.save("a.npy", block(*size) * spacing))
                self.assert_near(result["radius"] / spacing, 0.5, 0.03)
                self.assert_near(result["volume"] / spacing**3 / np.prod(size), 1, tolerance)
                self.assertEqual(result["vertices"] - result["triangles"] // 2, 2)

    def test_only_one_alternate_location_counts(self) -> None:
        (self.folder / "a.pdb").write_text(atom("CA", "A", "SER", 0) + atom("CA", "B", "SER", 2))
        self.assert_near(self.export("a.pdb")["volume"], 20.6, 0.2)
        # An atom that only the second conformer has stays, and another kind of residue goes.
        more = atom("OG", "B", "SER", 4) + atom("CG", "C", "THR", 6) + atom("N", " ", "SER", 8)
        (self.folder / "b.pdb").write_text((self.folder / "a.pdb").read_text() + more)
        self.assertEqual(self.info("b.pdb")["count"], 3)
        tags = "type_symbol label_atom_id label_alt_id label_seq_id Cartn_x Cartn_y Cartn_z"
        rows = "C CA A 1 0 0 0\nC CA B 1 2 0 0\nC CA B 2 4 0 0\nN N . 2 6 0 0\n"
        loop = "".join(f"_atom_site.{tag}\n" for tag in tags.split())
        (self.folder / "a.cif").write_text(f"data_a\nloop_\n{loop}{rows}")
        self.assertEqual(self.info("a.cif")["count"], 3)


class Strays(ProgramTest):
    def near(self, points: Any, surface: str) -> set[tuple[float, ...]]:
        self.export(self.save("a.npy", points), "a.ply", "--surface", surface)
        return {tuple(v) for v in columns(read_ply(self.folder / "a.ply")[0]) if abs(v).max() < 50}

    def test_one_far_away_changes_nothing_near_the_rest(self) -> None:
        for surface in ("fluid", "blobs"):
            for points in (block(4, 5, 6), block(14, 14, 14)):
                alone = self.near(points, surface)
                for distance in (300, -1e9):
                    with_stray = self.near(np.r_[points, [[distance] * 3]], surface)
                    self.assertTrue(with_stray == alone, (surface, len(points), distance))
                    self.assertEqual("left out 1 of" in self.stderr, distance == -1e9)

    def test_heaps_and_wild_radii_get_a_grid_that_they_can_afford(self) -> None:
        random = np.random.default_rng(1)
        radii = np.exp(random.uniform(np.log(0.01), np.log(4.6), 100_000))
        wild = self.save("wild.npy", np.c_[random.uniform(0, 40, (100_000, 3)), radii])
        self.assertGreater(self.info(wild)["cell"], 0.1)
        self.assertIn("may miss particles", self.stderr)
        self.info(wild, "--cell", 0.02)
        self.assertIn("may take very long", self.stderr)
        self.assertLess(self.info(self.save("heap.npy", np.ones((100_000, 3))))["samples"], 16)


class Attributes(ProgramTest):
    points = block(6, 5, 4).astype("f4")
    wind = np.tile(np.float32([1, -2, 0.1]), (120, 1))
    table = np.c_[points, wind, points[:, 0] * 10]

    def write(self, name: str, *parts: str | bytes) -> str:
        data = (part.encode() if isinstance(part, str) else part for part in parts)
        (self.folder / name).write_bytes(b"".join(data))
        return name

    def rows(self, before: str = "", separator: str = " ") -> str:
        return "".join(before + separator.join(map(str, row)) + "\n" for row in self.table)

    def files(self) -> list[str]:
        big = self.table.astype(">f4")
        np.savez(self.folder / "a.npz", velocity=self.wind, heat=self.table[:, 6], pos=self.points)
        properties = "".join(f"property float {name}\n" for name in "x y z vx vy vz heat".split())
        extended = "Properties=species:S:1:pos:R:3:velocity:R:3:heat:R:1"
        return [
            "a.npz",
            self.write("a.csv", "kind,x,y,z,vx,vy,vz,heat\n", self.rows("water,", ",")),
            self.write(
                "b.csv", "x;y;z;velocity:0;velocity:1;velocity:2;heat\n", self.rows("", ";")
            ),
            self.write("a.xyz", f"120\n{extended}\n", self.rows("O ")),
            self.write(
                "a.dump",
                "ITEM: NUMBER OF ATOMS\n120\nITEM: ATOMS x y z vx vy vz heat\n",
                self.rows(),
            ),
            self.write(
                "a.ply",
                f"ply\nformat binary_big_endian 1.0\nelement vertex 120\n{properties}end_header\n",
                big.tobytes(),
            ),
            self.write(
                "a.vtk",
                "# vtk DataFile Version 3.0\n\nBINARY\nDATASET POLYDATA\nPOINTS 120 float\n",
                big[:, :3].tobytes(),
                "\nPOINT_DATA 120\nVECTORS velocity float\n",
                big[:, 3:6].tobytes(),
                "\nFIELD more 1\nheat 1 120 float\n",
                big[:, 6].tobytes(),
            ),
            self.write(
                "a.bgeo",
                b"BgeoV" + struct.pack(">9i", 5, 120, 0, 0, 0, 2, 0, 0, 0),
                struct.pack(">h8shi3f", 8, b"velocity", 3, 5, 0, 0, 0),
                struct.pack(">h4shif", 4, b"heat", 1, 0, 0),
                np.insert(big, 3, 1, axis=1).tobytes(),
            ),
        ]

    def test_every_format_carries_its_arrays(self) -> None:
        for name in self.files():
            with self.subTest(name):
                self.assertEqual(self.info(name)["attributes"], ["velocity", "heat"])
                self.export(name, "out.ply", "--surface", "fluid", "--attributes", "all")
                vertices = read_ply(self.folder / "out.ply")[0]
                wind = columns(vertices, "velocity_x velocity_y velocity_z")
                self.assertTrue((wind == self.wind[0]).all())
                self.assert_near(vertices["heat"], 10 * vertices["x"].clip(0.3, 4.7), 5)

    def test_a_fluid_carries_its_velocity_unless_told_otherwise(self) -> None:
        name = self.files()[1]
        for arguments, expected in (
            ((), ["_velocity"]),
            (("--attributes", "none"), []),
            (("--attributes", "HEAT,vy"), ["_heat", "_vy"]),
            (("--surface", "blobs"), []),
            (("--surface", "blobs", "--attributes", "v"), ["_velocity"]),
        ):
            self.export(name, "out.glb", *arguments)
            names = read_glb(self.folder / "out.glb")[1]
            self.assertEqual(sorted(one for one in names if one[0] == "_"), expected)
        self.call("export", name, "-o", "out.ply", "--attributes", "kind", status=1)
        self.assertIn("no array 'kind'; they have 'velocity', 'heat'", self.stderr)

    def test_a_particle_that_is_left_out_takes_its_values_along(self) -> None:
        self.write("a.csv", "x,y,z,heat\nnan,0,0,1\n0,0,0,2\n9,0,0,\n")
        self.export("a.csv", "out.ply", "--radius", 1, "--attributes", "heat")
        vertices = read_ply(self.folder / "out.ply")[0]
        self.assert_near(vertices["heat"], np.where(vertices["x"] < 5, 2, 0), 1e-5)


if __name__ == "__main__":
    unittest.main()
