find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

# A compiler that we have not tried may warn of something new, which must not keep anybody from installing.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wnon-virtual-dtor -Woverloaded-virtual
  # Designated initialisers leave the other members at their defaults on purpose.
  -Wno-missing-field-initializers
  # A rule must give the same number on every processor, so no fused multiply-add.
  -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Its optimiser raises these inside the standard library's string and variant.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # In `std::optional<double> x; try { x = f(); } catch (...) {}`, GCC 12.2 drops the first store as dead, and so
  # leaves x with what was on the stack if f() throws.
  add_compile_options(-fno-tree-dse)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Clang 19 raises this inside the stable_sort of GCC 12's standard library.
  add_compile_options(-Wno-deprecated-declarations)
endif()

if(LAMPLIGHTER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(LAMPLIGHTER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# What the program never calls is left out of it.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections)

# One library for one folder: lamplighter_NAME, also known as Lamplighter::NAME.
# Its headers are included as "NAME/header.hpp", or those of an adapter as "adapters/NAME/header.hpp".
function(lamplighter_layer name)
  add_library(lamplighter_${name} STATIC ${ARGN})
  add_library(Lamplighter::${name} ALIAS lamplighter_${name})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  target_include_directories(lamplighter_${name} PUBLIC $<BUILD_INTERFACE:${parent}>)
  target_compile_features(lamplighter_${name} PUBLIC cxx_std_20)
  lamplighter_export(${name})
endfunction()

# For a layer that every event goes through. GCC would stop inlining part of the way through a large unit, and the
# copy of a value would become a call.
function(lamplighter_hot name)
  target_compile_options(lamplighter_${name} PRIVATE
    "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3;--param=inline-unit-growth=200>")
endfunction()

function(lamplighter_export name)
  set_target_properties(lamplighter_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS lamplighter_${name} EXPORT LamplighterTargets COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lamplighter)
endfunction()
