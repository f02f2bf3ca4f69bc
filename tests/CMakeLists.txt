# Catch2 names its tests by their lines, so two files of them cannot be compiled as one.
set(CMAKE_UNITY_BUILD OFF)

find_package(Catch2 REQUIRED)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_files STATIC support/files.cpp support/recording.cpp)
target_include_directories(test_files PUBLIC .)
target_compile_definitions(test_files PRIVATE LAMPLIGHTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_files PUBLIC Lamplighter::store)

add_library(test_support STATIC support/houses.cpp support/main.cpp support/property.cpp)
target_link_libraries(test_support
  PUBLIC test_files Lamplighter::adapters Lamplighter::rehearse Catch2::Catch2
  PRIVATE rapidcheck)
# Tests compile in half the time unoptimised, and spend theirs in the libraries.
target_compile_options(test_support PUBLIC -O0)

# One program, and one CTest entry, for each folder.
add_custom_target(unit_tests)
function(lamplighter_tests name)
  list(TRANSFORM ARGN PREPEND ${name}/)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES LABELS unit)
  add_dependencies(unit_tests ${name}_tests)
endfunction()

lamplighter_tests(rules packs_test.cpp)
lamplighter_tests(engine engine_test.cpp faults_test.cpp properties_test.cpp sun_test.cpp worth_test.cpp)
lamplighter_tests(expr language_test.cpp)
lamplighter_tests(jinja render_test.cpp)
target_link_libraries(jinja_tests PRIVATE Lamplighter::jinja)
lamplighter_tests(config loader_test.cpp scripts_test.cpp)
lamplighter_tests(store tables_test.cpp)
lamplighter_tests(net http_server_test.cpp)
lamplighter_tests(rehearse replay_test.cpp why_test.cpp)
lamplighter_tests(adapters mqtt_filters_test.cpp protocols.cpp transcript_player.cpp transcripts_test.cpp)

# The tests of the program as a whole: one CTest entry for each Python file.
file(GLOB python_tests CONFIGURE_DEPENDS e2e/test_*.py docs/test_*.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM module)
  cmake_path(GET file PARENT_PATH folder)
  add_test(NAME ${module} COMMAND python3 -B -m unittest ${module} WORKING_DIRECTORY ${folder})
  set_tests_properties(${module} PROPERTIES ENVIRONMENT LAMPLIGHTER=$<TARGET_FILE:lamplighter>)
endforeach()

# The tests of the pages, in Chromium.
if(LAMPLIGHTER_PAGES)
  file(GLOB browser_tests CONFIGURE_DEPENDS browser/*.test.mjs)
  foreach(file IN LISTS browser_tests)
    cmake_path(GET file STEM module)
    add_test(NAME browser_${module} COMMAND node --test ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(browser_${module} PROPERTIES ENVIRONMENT LAMPLIGHTER=$<TARGET_FILE:lamplighter>)
  endforeach()
endif()

add_executable(benchmarks bench/benchmarks.cpp)
target_link_libraries(benchmarks PRIVATE test_files Lamplighter::adapters Lamplighter::rehearse benchmark::benchmark)

add_executable(hass_twin interop/differential/twin.cpp)
target_link_libraries(hass_twin PRIVATE Lamplighter::adapters Lamplighter::driver)

foreach(tool mqtt_load mqtt_floor)
  add_executable(${tool} bench/${tool}.cpp)
  target_link_libraries(${tool} PRIVATE PkgConfig::MOSQUITTO)
endforeach()

add_library(fast_clock MODULE bench/fast_clock.cpp)
target_link_libraries(fast_clock PRIVATE ${CMAKE_DL_LIBS})

# In the `fuzz` preset this is libFuzzer. In the others it plays the seeds and the past finds, as a test.
add_executable(fuzzer fuzz/hubs.cpp fuzz/import.cpp fuzz/language.cpp fuzz/main.cpp fuzz/rig.cpp fuzz/servers.cpp)
target_link_libraries(fuzzer PRIVATE test_files Lamplighter::adapters Lamplighter::api Lamplighter::importer)
target_compile_options(fuzzer PRIVATE -O0)
set_target_properties(fuzzer PROPERTIES UNITY_BUILD ON)
if(LAMPLIGHTER_FUZZ)
  target_compile_definitions(fuzzer PRIVATE LAMPLIGHTER_LIBFUZZER)
  target_compile_options(fuzzer PRIVATE -O1)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_test(NAME fuzz COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run.py --replay --program $<TARGET_FILE:fuzzer>)
endif()
