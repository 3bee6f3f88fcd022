metamarch_add_python_test(Lab.Answers test_answers.py)
metamarch_add_python_test(Lab.Command test_terminal.py)

if(METAMARCH_HAS_CUDA)
  add_executable(lab_on_gpu on_gpu.cpp)
  metamarch_configure_target(lab_on_gpu)
  target_link_libraries(lab_on_gpu PRIVATE metamarch_lab)
  metamarch_add_python_test(Lab.Gpu test_gpu.py)
  set_tests_properties(Lab.Gpu PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT_MODIFICATION PATH=path_list_append:${CUDAToolkit_BIN_DIR})
endif()
