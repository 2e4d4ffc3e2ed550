cmake_minimum_required(VERSION 3.19)
project(adapter LANGUAGES CXX)

# The package is nlohmann-json3-dev in Debian and Ubuntu, and nlohmann-json in Homebrew and vcpkg.
find_package(nlohmann_json 3.9 REQUIRED)

add_executable(adapter main.cpp)
target_compile_features(adapter PRIVATE cxx_std_20)
target_link_libraries(adapter PRIVATE nlohmann_json::nlohmann_json)
# The generator expression keeps Visual Studio and Xcode from adding a folder for the configuration.
set_target_properties(adapter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

# Link your rules here, and compile them with the options that the game ships with. Options such as -mfma
# and -ffast-math change floating-point results, so a pass holds only for those that were used.
#
#   add_subdirectory(../rules rules)
#   target_link_libraries(adapter PRIVATE rules)
