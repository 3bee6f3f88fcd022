"""Writes the small files in this folder, mostly with each format's usual library.

Run it from here, with: numpy nibabel pynrrd mrcfile SimpleITK vtk plyfile ase gemmi

Every volume is 3 x 4 x 5 with the value i + 10 j + 100 k, and frame f adds 1000 f. Its name says
where it lies: see tests/io/volume_test.cpp. Every particle file holds POINTS, and frame f adds f.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

# These are not needed to build or test, so the type checker is not sent looking for them.
np, nibabel, nrrd, mrcfile, sitk, vtk, plyfile, ase, ase_io, gemmi, vtk_numpy = map(
    import_module,
    "numpy nibabel nrrd mrcfile SimpleITK vtk plyfile ase ase.io gemmi "
    "vtk.util.numpy_support".split(),
)

FRAMES = np.fromfunction(lambda i, j, k, f: i + 10 * j + 100 * k + 1000 * f, (3, 4, 5, 2))
VALUES = FRAMES[..., 0]
ORIGIN = (10.0, -20.0, 30.0)
TURN = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, -1]])  # It mirrors too.
SPACING = (1.0, 2.0, 0.5)
SKEW = np.array([[1, 0.25, 0], [0, -2, 0.5], [0.125, 0, 0.5]])
POINTS = np.array([[1.5, -2.25, 3], [0, 4.5, -1], [-6.125, 0.5, 2]])
RADII = np.array([0.5, 0.75, 1.25])
COLORS = np.array([[255, 0, 0], [0, 128, 0], [10, 20, 30]], "u1")


def affine(linear: Any) -> Any:
    return np.vstack([np.c_[linear, ORIGIN], [0, 0, 0, 1]])


def write_arrays() -> None:
    VALUES.astype("<i2").T.tofile("plain_3x4x5_int16.raw")
    np.save("plain_c_order_half.npy", np.ascontiguousarray(VALUES, "f2"))
    np.save("plain_fortran_big_endian_int64.npy", np.asfortranarray(VALUES, ">i8"))
    np.save("points_radii.npy", np.c_[POINTS, RADII])
    np.save("points_fortran.npy", np.asfortranarray(POINTS, "f4"))


def write_nifti() -> None:
    nibabel.Nifti1Image(FRAMES.astype("i2"), affine(SKEW)).to_filename("skew_frames.nii.gz")
    nibabel.Nifti1Pair(VALUES.astype("f4"), affine(SKEW)).to_filename("skew_pair.hdr")
    header = nibabel.Nifti2Header(endianness=">")
    nibabel.Nifti2Image(VALUES, affine(SKEW), header).to_filename("skew_version2_big_endian.nii")
    image = nibabel.Nifti1Image((VALUES * 2 - 100).astype("i2"), None)
    image.set_qform(affine(TURN * SPACING), 1)
    image.header.set_slope_inter(0.5, 50)
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"a comment"))
    image.to_filename("turn_qform_scaled.nii")


def write_nrrd_and_metaimage() -> None:
    space = {"space": "RAS", "space directions": SKEW.T, "space origin": ORIGIN}
    nrrd.write("skew_ascii.nrrd", VALUES.astype("i4"), {**space, "encoding": "ascii"})
    nrrd.write("skew_detached.nhdr", VALUES.astype(">u2"), {**space, "encoding": "gzip"})
    space["space directions"] = np.vstack([[np.nan] * 3, SKEW.T])
    nrrd.write("skew_frames_first.nrrd", np.moveaxis(FRAMES, 3, 0).astype("i2"), space)
    spaced = {"spacings": SPACING, "axis mins": ORIGIN, "encoding": "raw", "note": "a: b"}
    nrrd.write("spaced.nrrd", VALUES.astype("f4"), spaced)
    for name, values in {"turn.mhd": VALUES.T, "turn_frames.mha": FRAMES.swapaxes(0, 2)}.items():
        image = sitk.GetImageFromArray(values.astype("u2"), isVector=values.ndim == 4)
        image.SetSpacing(SPACING)
        image.SetOrigin(ORIGIN)
        image.SetDirection(TURN.ravel())
        sitk.WriteImage(image, name, name.endswith(".mha"))


def write_maps() -> None:
    for name, values in {"spaced.mrc": VALUES.astype(">f4"), "spaced_frames.mrc": FRAMES}.items():
        with mrcfile.new(name, overwrite=True) as file:
            file.set_data(values.T.astype("i2") if values.ndim == 4 else values.T)
            file.voxel_size = SPACING
            file.header.origin = ORIGIN
    atoms = ase.Atoms("H", cell=SKEW.T * np.array(VALUES.shape)[:, None])
    ase_io.write("skew.cube", atoms, data=VALUES, origin=ORIGIN)


def vtk_array(values: Any, name: str) -> Any:
    array = vtk_numpy.numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def write_vtk() -> None:
    image = vtk.vtkImageData()
    image.SetDimensions(VALUES.shape)
    image.SetSpacing(SPACING)
    image.SetOrigin(ORIGIN)
    image.GetPointData().SetScalars(vtk_array(VALUES.ravel("F").astype("i2"), "some values"))
    image.GetFieldData().AddArray(vtk_array(np.array([1.5]), "TIME"))

    cloud = vtk.vtkPolyData()
    cloud.SetPoints(vtk.vtkPoints())
    cloud.GetPoints().SetData(vtk_array(POINTS, "points"))
    cloud.SetVerts(vtk.vtkCellArray())
    cloud.GetVerts().InsertNextCell(3, [0, 1, 2])
    velocity = vtk_array(POINTS, "velocity")
    velocity.SetComponentName(1, "up")
    labels = vtk.vtkStringArray()
    labels.SetName("label")
    for label in ("", "a b", "c" * 70):
        labels.InsertNextValue(label)
    cloud.GetPointData().SetVectors(velocity)
    cloud.GetPointData().SetScalars(vtk_array(COLORS, "paint"))
    cloud.GetPointData().AddArray(labels)
    cloud.GetPointData().AddArray(vtk_array(RADII, "radius"))

    for stem, data in {"spaced": image, "points_radii_colors": cloud}.items():
        for file_type, version, suffix in ((1, 42, "ascii"), (2, 51, "binary")):
            writer = vtk.vtkDataSetWriter()
            writer.SetInputData(data)
            writer.SetFileName(f"{stem}_{suffix}.vtk")
            writer.SetFileType(file_type)
            writer.SetFileVersion(version)
            writer.Write()


def write_particles() -> None:
    names = ["x", "y", "z", "radius", "red", "green", "blue"]
    rows = [(*p, r, *c) for p, r, c in zip(POINTS, RADII, COLORS, strict=True)]
    table = np.array(
        rows, list(zip(names, ["f8", "f4", "f4", "f4", "u1", "u1", "u1"], strict=True))
    )
    faces = np.array([([0, 1, 2],)], [("vertex_indices", "i4", (3,))])
    elements = [plyfile.PlyElement.describe(*e) for e in ((faces, "face"), (table, "vertex"))]
    plyfile.PlyData(elements, text=True).write("points_radii_colors_ascii.ply")
    plyfile.PlyData(elements, byte_order=">").write("points_radii_colors_big_endian.ply")
    lines = [",".join(map(str, row)) for row in [names, *rows]]
    Path("points_radii_colors.csv").write_text("\n".join(lines) + "\n")

    frames = [ase.Atoms("COFe", positions=POINTS + f, cell=[30] * 3) for f in range(2)]
    ase_io.write("atoms_frames.xyz", frames, format="xyz")
    ase_io.write("atoms_frames_extended.xyz", frames, format="extxyz")
    ase_io.write("atoms_frames.pdb", frames)
    structure = gemmi.read_structure("atoms_frames.pdb")
    structure.setup_entities()
    structure.make_mmcif_document().write_file("atoms_frames.cif")


if __name__ == "__main__":
    write_arrays()
    write_nifti()
    write_nrrd_and_metaimage()
    write_maps()
    write_vtk()
    write_particles()
