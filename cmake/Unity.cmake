# A unity build: the C++ sources that a target has in one folder are compiled as one file. Most of
# a small file's time goes on parsing the same headers and instantiating the same templates as its
# neighbours, and this pays for them once. In return, names in anonymous namespaces must differ
# within a folder.
#
# A linker takes whole objects from a static library, so going by folder also keeps the readers out
# of a program that only meshes.
function(metamarch_unify target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  set(united "")
  foreach(source IN LISTS sources)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    # Highway's files include themselves once for each instruction set, so they must stand alone.
    if(folder STREQUAL "src/cpu" OR source MATCHES "/embedded_[^/]*$")
      continue()
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    list(APPEND united ${source})
  endforeach()
  if(NOT united)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # GCC takes an included source for a header, where a member of a file-local type is a mistake.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

  # This twin is never built. It puts each file in compile_commands.json, for editors and linters.
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${united})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target}_files PROPERTY ${property} "${value}")
    endforeach()
  endif()
endfunction()
