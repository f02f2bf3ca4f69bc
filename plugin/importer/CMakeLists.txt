lamplighter_layer(importer
  house/destination.cpp
  house/functions.cpp
  house/layout.cpp
  house/yaml_writer.cpp
  import.cpp
  report.cpp
  rules/actions.cpp
  rules/automation.cpp
  rules/blueprints.cpp
  rules/calls.cpp
  rules/conditions.cpp
  rules/devices.cpp
  rules/draft.cpp
  rules/trigger_record.cpp
  rules/triggers.cpp
  source/folder.cpp
  source/home.cpp
  source/hub.cpp
  source/hub_yaml.cpp
  templates/expressions.cpp
  templates/library.cpp
  templates/lists.cpp
  templates/python.cpp
  templates/states.cpp
  templates/term.cpp
  templates/texts.cpp
  templates/times.cpp
  templates/translator.cpp
  templates/values.cpp)
target_link_libraries(lamplighter_importer
  PUBLIC Lamplighter::config
  PRIVATE Lamplighter::jinja Boost::headers PkgConfig::RE2 yaml-cpp::yaml-cpp)
# It runs once, and is quick enough as it is.
target_compile_options(lamplighter_importer PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/functions.yaml)
file(READ templates/functions.yaml functions)
file(CONFIGURE OUTPUT functions.inc CONTENT "R\"yaml(@functions@)yaml\"\n" @ONLY)
target_include_directories(lamplighter_importer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
