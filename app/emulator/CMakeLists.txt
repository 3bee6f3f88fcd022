find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context)

add_library(metamarch_emulator STATIC
  findings.cpp lockstep.cpp module.cpp races.cpp scheduler.cpp trace.cpp tracer.cpp)
metamarch_configure_target(metamarch_emulator)
target_link_libraries(metamarch_emulator PUBLIC Boost::context metamarch::metamarch
  PRIVATE ${CMAKE_DL_LIBS})
