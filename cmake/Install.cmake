# `cmake --install build`, and CPack's settings for the .deb. See docs/building.md.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/metamarch)
install(TARGETS metamarch EXPORT metamarchTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/metamarch TYPE INCLUDE)
install(EXPORT metamarchTargets NAMESPACE metamarch:: DESTINATION ${package_dir})
configure_file(cmake/metamarchConfig.cmake.in package/metamarchConfig.cmake @ONLY)
write_basic_package_version_file(package/metamarchConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES LICENSE THIRD_PARTY.md TYPE DOC)

if(NOT METAMARCH_APP)
  return()
endif()

install(TARGETS metamarch_program)
install(FILES assets/metamarch.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/metamarch.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES assets/fonts/NOTICE TYPE DOC RENAME FONTS)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The metamarch authors")
  set(CPACK_PACKAGE_DESCRIPTION "Turns metaballs, particles and scans into closed triangle meshes,
on a CUDA GPU or the CPU. It has a window for sculpting, a CUDA tutorial,
a command line and a C++ library.")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # SDL loads OpenGL at run time, where dpkg cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++")  # The lab compiles a learner's kernels with it.
  # For videos, and for linking to the library.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libtbb-dev, libhwy-dev, zlib1g-dev, libminizip-dev, \
libtiff-dev, libpugixml-dev, libopenjp2-7-dev, libcharls-dev")
  if(METAMARCH_HAS_CUDA AND NOT METAMARCH_ALL_GPUS)
    set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackWarning.cmake)
    file(WRITE ${CPACK_PROJECT_CONFIG_FILE} "message(WARNING \"This package has kernels only for \
${CMAKE_CUDA_ARCHITECTURES}. The preset 'package' builds them for every GPU.\")\n")
  endif()
  include(CPack)
endif()
