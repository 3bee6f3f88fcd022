set(cudart $<$<BOOL:${METAMARCH_HAS_CUDA}>:CUDA::cudart_static>)

metamarch_add_test(viewer_model_test model_test.cpp editing_test.cpp numbers_test.cpp)
target_link_libraries(viewer_model_test PRIVATE metamarch_viewer)
metamarch_add_test(viewer_feed_test feed_test.cpp LABEL unsanitized)
target_link_libraries(viewer_feed_test PRIVATE metamarch_viewer ${cudart})

add_executable(viewer_soak soak.cpp)
metamarch_configure_target(viewer_soak)
target_link_libraries(viewer_soak PRIVATE metamarch_viewer ${cudart})
add_test(NAME viewer.soak COMMAND viewer_soak 100 64)
set_tests_properties(viewer.soak PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=offscreen LABELS unsanitized)

foreach(name window editing solids jobs data parts render export_dialog)
  metamarch_add_python_test(viewer.${name} test_${name}.py)
  set_tests_properties(viewer.${name} PROPERTIES LABELS unsanitized)
endforeach()
