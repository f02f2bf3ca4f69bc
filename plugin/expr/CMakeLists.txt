lamplighter_layer(expr
  builtins.cpp
  builtins_collections.cpp
  builtins_encoding.cpp
  builtins_format.cpp
  builtins_numbers.cpp
  builtins_patterns.cpp
  builtins_text.cpp
  builtins_time.cpp
  builtins_types.cpp
  compile_names.cpp
  compiler.cpp
  convert.cpp
  encoding.cpp
  execute.cpp
  freeze.cpp
  host.cpp
  json.cpp
  json_writer.cpp
  lexer.cpp
  machine.cpp
  operators.cpp
  parser.cpp
  regex.cpp
  scopes.cpp
  suggest.cpp
  time_text.cpp
  unicode.cpp
  value.cpp
  zone.cpp)
target_link_libraries(lamplighter_expr
  PUBLIC fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::PCRE2 ${UNISTRING_LIBRARY})
# GCC stops inlining part of the way through a large unit, and a value's copy then becomes a call.
target_compile_options(lamplighter_expr PRIVATE "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3;--param=inline-unit-growth=200>")
