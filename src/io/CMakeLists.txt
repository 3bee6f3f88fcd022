find_package(ZLIB REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)
find_path(MINIZIP_INCLUDE_DIR minizip/zip.h REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(GEMMI_INCLUDE_DIR gemmi/elem.hpp REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

target_include_directories(metamarch SYSTEM PRIVATE ${MINIZIP_INCLUDE_DIR})

# By name, so that the installed package need not find them. A program that reads no files uses
# none of them, and the linker leaves them out.
find_package(PkgConfig REQUIRED)
pkg_check_modules(readers REQUIRED libtiff-4>=4.5 pugixml libopenjp2 charls)
target_include_directories(metamarch SYSTEM PRIVATE ${readers_INCLUDE_DIRS})
target_link_libraries(metamarch PRIVATE
  "$<BUILD_INTERFACE:${MINIZIP_LIBRARY};${readers_LINK_LIBRARIES}>"
  "$<INSTALL_INTERFACE:minizip;${readers_LIBRARIES}>")

# nlohmann-json, gemmi and utfcpp are headers only: users of the installed library need none.
target_link_libraries(metamarch PRIVATE ZLIB::ZLIB $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(metamarch SYSTEM PRIVATE ${GEMMI_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})

target_sources(metamarch PRIVATE
  builtin_scenes.cpp numbered_files.cpp
  arrays.cpp bytes.cpp failure.cpp file.cpp inflate.cpp npy.cpp npz.cpp reader.cpp scalar.cpp
  text.cpp text_array.cpp units.cpp unread_formats.cpp
  dicom/codecs.cpp dicom/dicom.cpp dicom/dicom_file.cpp dicom/lossless_jpeg.cpp dicom/series.cpp
  particles/bgeo.cpp particles/lammps.cpp
  particles/atoms.cpp particles/column_roles.cpp particles/mmcif.cpp particles/particle_columns.cpp
  particles/pdb.cpp particles/ply.cpp particles/table.cpp particles/table_cells.cpp
  particles/table_columns.cpp particles/table_layout.cpp particles/wanted_arrays.cpp particles/xyz.cpp
  scene/format_scene.cpp scene/json_syntax.cpp
  scene/json_value.cpp scene/parse_scene.cpp
  volume/cube.cpp volume/data_files.cpp volume/gather.cpp volume/metaimage.cpp volume/mrc.cpp
  volume/nifti.cpp volume/nrrd.cpp volume/raw.cpp volume/slicer_segments.cpp volume/stored_volume.cpp
  volume/tiff.cpp volume/tiff_pages.cpp
  vtk/legacy_parser.cpp vtk/vtk.cpp vtk/xml_parser.cpp
  write/glb.cpp write/obj.cpp write/output_file.cpp write/ply.cpp write/record_writer.cpp
  write/3mf.cpp write/filaments.cpp write/names.cpp write/stl.cpp write/write_mesh.cpp
  write/zip_file.cpp)
