metamarch_add_test(tutorial_test lessons_test.cpp)
target_link_libraries(tutorial_test PRIVATE metamarch_lessons)

metamarch_add_python_test(Tutorial.Command test_command.py)
metamarch_add_python_test(Tutorial.Tab test_tab.py)
set_tests_properties(Tutorial.Tab PROPERTIES LABELS unsanitized)
if(METAMARCH_HAS_CUDA)
  metamarch_add_python_test(Tutorial.Standalone test_standalone.py)
  get_filename_component(nvcc_folder ${CMAKE_CUDA_COMPILER} DIRECTORY)
  set_tests_properties(Tutorial.Standalone PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${nvcc_folder})
endif()
