# Which GPUs the kernels are compiled for. Each architecture is another compilation of every kernel,
# so by default there are only those that this machine needs. In CMake's notation "86-real" is
# machine code, which runs on sm_86 and the rest of its generation; "86-virtual" is PTX, which the
# driver compiles for sm_86 or any later GPU; and "86" is both.

# Sets `out` to whether the user has named the architectures. Our own choice is cached too, for a
# parent project's CUDA targets, and is told apart by its help string, which repeats the value.
function(metamarch_user_named_architectures out)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  set(${out} FALSE PARENT_SCOPE)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES
      AND NOT help STREQUAL "metamarch chose ${CMAKE_CUDA_ARCHITECTURES}")
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the compute capabilities of this machine's GPUs, such as "86;120", or to nothing if
# the build is not for them.
function(metamarch_gpus_to_serve out)
  set(${out} "" PARENT_SCOPE)
  metamarch_user_named_architectures(named)
  if(named OR NOT "$ENV{CUDAARCHS}" STREQUAL "" OR METAMARCH_ALL_GPUS)
    return()
  endif()
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    RESULT_VARIABLE failed OUTPUT_VARIABLE listed ERROR_QUIET TIMEOUT 30)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${listed}")
  # While none is visible, as on a cluster's login node, the last that were seen still count.
  if(gpus AND NOT failed)
    string(REPLACE "." "" gpus "${gpus}")
    list(REMOVE_DUPLICATES gpus)
    list(SORT gpus COMPARE NATURAL)
    set(METAMARCH_GPUS_SEEN "${gpus}" CACHE INTERNAL "")
  endif()
  set(${out} "${METAMARCH_GPUS_SEEN}" PARENT_SCOPE)
endfunction()

# Sets `known` to the architectures that nvcc knows, and `generations` to the first one of each
# generation, oldest first.
function(metamarch_list_architectures nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  set(generations "")
  set(last_generation 0)
  foreach(architecture IN LISTS known)
    math(EXPR generation "${architecture} / 10")
    if(generation GREATER last_generation)
      list(APPEND generations ${architecture})
      set(last_generation ${generation})
    endif()
  endforeach()
  set(known ${known} PARENT_SCOPE)
  set(generations ${generations} PARENT_SCOPE)
endfunction()

# Sets `out` to the architectures that serve these GPUs. One that is newer than nvcc gets the
# nearest generation before it, and one that is older than nvcc supports gets none.
function(metamarch_architectures_for nvcc gpus out)
  metamarch_list_architectures(${nvcc})
  set(architectures "")
  foreach(gpu IN LISTS gpus)
    set(nearest "")
    foreach(architecture IN LISTS generations)
      if(architecture LESS_EQUAL gpu)
        set(nearest ${architecture})
      endif()
    endforeach()
    if(gpu IN_LIST known)
      set(nearest ${gpu})
    endif()
    list(APPEND architectures ${nearest})
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  set(${out} "${architectures}" PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_ARCHITECTURES unless the user has. It chooses again at every configure, so a GPU
# that is fitted later is noticed.
function(metamarch_choose_architectures nvcc)
  metamarch_user_named_architectures(named)
  if(named)
    return()
  elseif(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures" FORCE)
    return()
  endif()

  metamarch_list_architectures(${nvcc})
  list(GET generations 0 oldest)
  list(GET generations -1 newest)
  metamarch_gpus_to_serve(gpus)
  foreach(gpu IN LISTS gpus)
    if(gpu LESS oldest)
      message(STATUS "metamarch: ${nvcc} no longer supports this machine's sm_${gpu} GPU")
    endif()
  endforeach()
  metamarch_architectures_for(${nvcc} "${gpus}" chosen)
  if(METAMARCH_ALL_GPUS)
    list(TRANSFORM generations APPEND -real OUTPUT_VARIABLE chosen)
    list(APPEND chosen ${newest}-virtual)
  elseif(NOT chosen)
    set(chosen ${oldest}-virtual)
  endif()
  if(NOT chosen STREQUAL "${CMAKE_CUDA_ARCHITECTURES}")
    message(STATUS "metamarch: building kernels for the CUDA architectures ${chosen}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "metamarch chose ${chosen}" FORCE)
endfunction()
