find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_support STATIC support/files.cpp support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE LAMPLIGHTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC Lamplighter::expr Catch2::Catch2)

# One program, and one CTest entry, for each folder.
function(lamplighter_tests name)
  list(TRANSFORM ARGN PREPEND ${name}/)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE test_support)
  # Tests compile in half the time unoptimised, and spend theirs in the libraries.
  target_compile_options(${name}_tests PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

lamplighter_tests(expr language_test.cpp)
