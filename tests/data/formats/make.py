"""Writes the small files in this folder, mostly with each format's usual library.

Run it from here, with: numpy nibabel pynrrd mrcfile SimpleITK vtk plyfile ase gemmi
tifffile imagecodecs pydicom, and GDCM's gdcmconv

Every volume is 3 x 4 x 5 with the value i + 10 j + 100 k, and frame f adds 1000 f. Its name says
where it lies: see tests/io/volume_test.cpp. Every particle file holds POINTS, and frame f adds f.
"""

import struct
import subprocess
from importlib import import_module
from pathlib import Path
from typing import Any

# These are not needed to build or test, so the type checker is not sent looking for them.
np, nibabel, nrrd, mrcfile, sitk, vtk, plyfile, ase, ase_io, gemmi, vtk_numpy = map(
    import_module,
    "numpy nibabel nrrd mrcfile SimpleITK vtk plyfile ase ase.io gemmi "
    "vtk.util.numpy_support".split(),
)
tifffile, imagecodecs, pydicom = map(import_module, ["tifffile", "imagecodecs", "pydicom"])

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
    spaced["centerings"] = ["node"] * 3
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

    # Each way of storing an array, with blocks so small that there are several.
    turned = vtk.vtkImageData()
    turned.DeepCopy(image)
    turned.SetDirectionMatrix(TURN.ravel())
    turned.GetCellData().AddArray(vtk_array(np.arange(24.0), "in cells"))
    grid = vtk.vtkUnstructuredGrid()
    grid.SetPoints(cloud.GetPoints())
    grid.GetPointData().DeepCopy(cloud.GetPointData())
    for name, data, mode, zlib, plain in (
        ("turn_ascii.vti", turned, 0, False, False),
        ("turn_base64.vti", turned, 1, False, False),
        ("turn_base64_zlib.vti", turned, 1, True, False),
        ("turn_appended_big_endian.vti", turned, 2, False, True),
        ("points_radii_colors_zlib.vtu", grid, 2, True, True),
        ("points_radii_colors_base64.vtp", cloud, 2, True, False),
    ):
        writer = vtk.vtkXMLDataSetWriter()
        writer.SetInputData(data)
        writer.SetFileName(name)
        writer.SetDataMode(mode)
        writer.SetCompressorType(1 if zlib else 0)
        writer.SetBlockSize(64)
        writer.SetEncodeAppendedData(not plain)
        writer.SetHeaderType(64 if plain else 32)
        writer.SetByteOrder(0 if "big_endian" in name else 1)
        writer.Write()


def write_archives_and_stacks() -> None:
    np.savez("plain_stored.npz", level=0.5, values=VALUES.astype("f4"))
    np.savez_compressed("plain_deflated.npz", points=POINTS, values=VALUES.astype("i2"))
    stack = VALUES.T.astype("u2")
    frames = FRAMES.T.astype("u2")
    grey: dict[str, Any] = {"photometric": "minisblack"}
    tifffile.imwrite("plain_lzw.tif", stack, compression="lzw", metadata=None, **grey)
    tifffile.imwrite("plain_frames_tiled.tif", frames, tile=(16, 16), compression="zlib", **grey)
    Path("slices").mkdir(exist_ok=True)
    for k, picture in enumerate(stack):
        tifffile.imwrite(f"slices/z_{k + 8}.tif", picture, metadata=None, **grey)
    imagej = {"axes": "TZYX", "spacing": 0.5, "unit": "um"}
    sized: dict[str, Any] = {"imagej": True, "resolution": (1, 0.5), "metadata": imagej, **grey}
    tifffile.imwrite("sized_frames_imagej.tif", frames, byteorder=">", **sized)
    tifffile.imwrite("sized_frames_in_a_row.tif", frames, byteorder=">", truncate=True, **sized)
    ome = {"axes": "ZCYX", "PhysicalSizeX": 1, "PhysicalSizeY": 2, "PhysicalSizeZ": 500}
    ome |= {"PhysicalSizeZUnit": "nm", "UUID": "urn:uuid:0"}
    tifffile.imwrite("sized_frames.ome.tif", frames.swapaxes(0, 1), metadata=ome, **grey)


def dicom_slices(slices: list[int]) -> Any:
    """One file. Its values are stored as 2 (v - 200), in 12 bits with a sign."""

    def holding(**tags: Any) -> Any:
        data = pydicom.Dataset()
        data.update(tags)
        return data

    def place(k: int) -> list[float]:
        return [*(ORIGIN - TURN[:, 2] * SPACING[2] * k)]

    data = holding(SOPClassUID="1.2.840.10008.5.1.4.1.1.2", SOPInstanceUID=f"2.25.1{slices[0]}")
    data.update({"PatientName": "Withheld^Name", "SeriesInstanceUID": "2.25.7", "SeriesNumber": 7})
    stored = (2 * (VALUES.T[slices] - 200)).astype("i2")
    data.set_pixel_data(stored.squeeze(), "MONOCHROME2", 12, generate_instance_uid=False)
    data.ImageOrientationPatient = [*TURN.T[:2].ravel()]
    data.update({"PixelSpacing": [2, 1], "RescaleSlope": 0.5, "RescaleIntercept": 200})
    data.ReferencedImageSequence = [holding(ImagePositionPatient=[9, 9, 9])]
    if len(slices) == 1:
        data.ImagePositionPatient = place(slices[0])
    else:
        data.PerFrameFunctionalGroupsSequence = [
            holding(PlanePositionSequence=[holding(ImagePositionPatient=place(k))]) for k in slices
        ]
        data["PerFrameFunctionalGroupsSequence"].is_undefined_length = True
    return data


def write_dicom() -> None:
    dicom_slices([4, 3, 2, 1, 0]).save_as("oblique_multiframe.dcm", enforce_file_format=True)
    # Whole volumes, so that the fuzzer gets as far as unpacking them.
    for codec in ("jpeg", "jpegls", "rle"):
        command = ["gdcmconv", f"--{codec}", "oblique_multiframe.dcm", f"oblique_{codec}.dcm"]
        subprocess.run(command, check=True)
    Path("series").mkdir(exist_ok=True)
    for name, k, syntax in (
        ("a_implicit", 3, ["--raw", "--implicit"]),
        ("b_rle.dcm", 0, ["--rle"]),
        ("c_jpeg.dcm", 4, ["--jpeg"]),
        ("d_jpeg_ls.dcm", 1, ["--jpegls"]),
    ):
        path = f"series/{name}"
        dicom_slices([k]).save_as(path, enforce_file_format=True)
        subprocess.run(["gdcmconv", *syntax, path, path], check=True)
    data = dicom_slices([2])  # GDCM cannot pack so small a picture this way.
    packed = imagecodecs.jpeg2k_encode(data.pixel_array, codecformat="j2k", reversible=True)
    data.PixelData = pydicom.encaps.encapsulate([packed], fragments_per_frame=2)
    data["PixelData"].is_undefined_length = True
    data.file_meta.TransferSyntaxUID = pydicom.uid.JPEG2000Lossless
    data.save_as("series/e_jpeg_2000.dcm", enforce_file_format=True)


def write_simulations() -> None:
    """These two have no library to write them, and follow their makers' manuals."""
    bgeo = b"BgeoV" + struct.pack(">9i", 5, 3, 0, 0, 0, 3, 0, 0, 0)
    bgeo += struct.pack(">H4sHiiH1s", 4, b"name", 1, 4, 1, 1, b"a")
    bgeo += struct.pack(">H6sHif", 6, b"pscale", 1, 0, 0)
    bgeo += struct.pack(">H2sHi3f", 2, b"Cd", 3, 0, 0, 0, 0)
    for point, radius, color in zip(POINTS, RADII, COLORS, strict=True):
        bgeo += struct.pack(">4fi4f", *point, 1, 0, radius, *(color / 255))
    Path("points_radii_colors.bgeo").write_bytes(bgeo + b"\0\xff")

    edges = np.array([[16, 0, 0], [4, 16, 0], [-2, 8, 16]])  # From -8 on each axis.
    lines = []
    for f in range(2):
        lines += ["ITEM: TIMESTEP", str(f), "ITEM: NUMBER OF ATOMS", "3"]
        lines += ["ITEM: BOX BOUNDS xy xz yz pp pp pp", "-10 12 4", "-8 16 -2", "-8 8 8"]
        lines += ["ITEM: ATOMS id element xs ys zs vx"]
        shares = np.round((POINTS + f + 8) @ np.linalg.inv(edges), 15)
        for i, element in enumerate(["C", "O", "Fe"]):
            lines += [" ".join(map(str, [i + 1, element, *shares[i], 9]))]
    Path("atoms_frames.lammpstrj").write_text("\n".join(lines) + "\n")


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
    write_archives_and_stacks()
    write_dicom()
    write_simulations()
