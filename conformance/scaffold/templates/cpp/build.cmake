# Configures and builds the adapter in one command: cmake -P build.cmake

set(source "${CMAKE_CURRENT_LIST_DIR}")

# Without -U, CMake would keep the CXXFLAGS of its first run, and an old build would be certified.
execute_process(
  COMMAND "${CMAKE_COMMAND}" -S "${source}" -B "${source}/build" -U CMAKE_CXX_FLAGS -D CMAKE_BUILD_TYPE=Release
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${source}/build" --config Release --target adapter
  COMMAND_ERROR_IS_FATAL ANY)
