cmake_minimum_required(VERSION 3.25)
project(Lamplighter VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A home-automation rule engine that plugs in beside your hubs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(LAMPLIGHTER_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LAMPLIGHTER_PAGES "Bundle the dashboard's pages, which needs Node" ${PROJECT_IS_TOP_LEVEL})
option(LAMPLIGHTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LAMPLIGHTER_FUZZ "Build the fuzzer, which needs Clang" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(plugin)
add_subdirectory(adapters)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(plugin/packaging)
endif()
if(LAMPLIGHTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
