add_test(NAME Python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR})
# It is long, so it starts first.
set_tests_properties(Python PROPERTIES LABELS unsanitized COST 300)
