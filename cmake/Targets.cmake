include(${CMAKE_CURRENT_LIST_DIR}/Unity.cmake)

# Gives one of the project's targets the common warnings, the internal include paths ("core/...",
# "cuda/...", "app/...") and METAMARCH_HAS_CUDA as 0 or 1.
function(metamarch_configure_target target)
  set(warnings -Wall -Wextra -Wshadow)
  list(JOIN warnings "," host_warnings)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_warnings};--expt-relaxed-constexpr>")
  if(METAMARCH_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE METAMARCH_HAS_CUDA=$<BOOL:${METAMARCH_HAS_CUDA}>)
  if(METAMARCH_UNITY)
    # At the end of this directory, when all its sources are known. EVAL expands the name now.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL metamarch_unify ${target})")
  endif()
endfunction()

# metamarch_embed(TARGET FUNCTION FILE...) compiles the files into TARGET and defines
#   std::span<const metamarch::EmbeddedFile> metamarch::FUNCTION();
# which lists them by file name, in the order given. Declare it beside its use; see base/embedded.hpp.
function(metamarch_embed target function)
  set(files "")
  foreach(file IN LISTS ARGN)
    get_filename_component(file ${file} ABSOLUTE)
    list(APPEND files ${file})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${files}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script} VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
