# Two programs of your own, built against an installed Lamplighter:
#
#   cmake -S . -B build && cmake --build build
#   build/embedded house
#   build/my_lamplighter run house
cmake_minimum_required(VERSION 3.25)
project(Embedding LANGUAGES CXX)

find_package(Lamplighter 0.1 REQUIRED)
add_compile_definitions(SHARE_DIR="${Lamplighter_SHARE_DIR}")

add_library(folder_adapter STATIC folder_adapter.cpp)
target_link_libraries(folder_adapter PUBLIC Lamplighter::kit)

add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE folder_adapter)

add_executable(my_lamplighter my_lamplighter.cpp)
target_link_libraries(my_lamplighter PRIVATE folder_adapter Lamplighter::cli)

