lamplighter_layer(cli arguments.cpp backtest.cpp check.cpp check_draft.cpp entities.cpp eval.cpp evidence_text.cpp
  handover.cpp hubs.cpp import.cpp init.cpp past.cpp run.cpp verify.cpp)
target_link_libraries(lamplighter_cli PUBLIC Lamplighter::host Lamplighter::importer Lamplighter::verify PRIVATE CLI11::CLI11)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS "LAMPLIGHTER_VERSION=\"${PROJECT_VERSION}\";LAMPLIGHTER_SOURCE_PACKS=\"${PROJECT_SOURCE_DIR}/rules\""
  # Optimising CLI11 is slow, but at -O0 the linker would give the whole program this file's unoptimised std::string.
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

add_executable(lamplighter main.cpp)
target_link_libraries(lamplighter PRIVATE Lamplighter::cli)
set_target_properties(lamplighter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
