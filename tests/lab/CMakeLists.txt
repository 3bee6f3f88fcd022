metamarch_add_test(lab_test editing_test.cpp small_mesher_test.cpp ../io/files.cpp)
target_link_libraries(lab_test PRIVATE metamarch_lab)
target_compile_options(lab_test PRIVATE -O0)

metamarch_add_python_test(Lab.Answers test_answers.py)
metamarch_add_python_test(Lab.Command test_terminal.py)
metamarch_add_python_test(Lab.Warps test_warps.py)
metamarch_add_python_test(Lab.Page test_page.py)
# The answers are a hundred compilations. The other tests take the sanitizers through the emulator.
set_tests_properties(Lab.Answers Lab.Page PROPERTIES LABELS unsanitized)

if(METAMARCH_HAS_CUDA)
  add_executable(lab_on_gpu on_gpu.cpp)
  metamarch_configure_target(lab_on_gpu)
  target_link_libraries(lab_on_gpu PRIVATE metamarch_lab)
  metamarch_add_python_test(Lab.Gpu test_gpu.py)
  set_tests_properties(Lab.Gpu PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT_MODIFICATION PATH=path_list_append:${CUDAToolkit_BIN_DIR})
endif()
