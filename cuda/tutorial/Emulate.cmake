# Writes OUTPUT, a copy of the CUDA file INPUT that a host compiler can build for the emulator. Each
# line keeps its number.
file(READ ${INPUT} text)
string(REPLACE "<cuda_runtime.h>" "\"app/emulator/runtime_api.cuh\"" text "${text}")
string(REGEX REPLACE "\"cuda/tutorial/([a-z_]+\\.cuh)\"" "\"\\1\"" text "${text}")
string(REPLACE "namespace metamarch::tutorial {" "namespace metamarch::tutorial::emulated {"
  text "${text}")
string(REPLACE "<<<" " << metamarch::emulator::Launch(" text "${text}")
string(REPLACE ">>>" ")" text "${text}")
string(REGEX REPLACE "extern __shared__ ([a-z]+) ([a-z]+)\\[\\]"
  "\\1* \\2 = metamarch::emulator::DynamicShared()" text "${text}")
file(WRITE ${OUTPUT} "#line 1 \"${INPUT}\"\n${text}")
