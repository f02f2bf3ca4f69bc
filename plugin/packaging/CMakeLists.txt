# What is installed, as the components `program` and `library`, and the Debian package of each.
set(root ${PROJECT_SOURCE_DIR})
# The program looks for this beside its own folder.
set(share share/lamplighter)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS lamplighter)
install(DIRECTORY ${root}/rules ${root}/examples DESTINATION ${share}
  PATTERN .lamplighter EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
if(LAMPLIGHTER_PAGES)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/pages DESTINATION ${share})
endif()
install(FILES ${root}/README.md ${root}/CHANGELOG.md DESTINATION share/doc/lamplighter)
install(FILES ${root}/LICENSE DESTINATION share/doc/lamplighter RENAME copyright)
install(DIRECTORY ${root}/docs DESTINATION share/doc/lamplighter)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lamplighter.1)
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/lamplighter.1.gz PATHS ${CMAKE_CURRENT_SOURCE_DIR}/lamplighter.1
  FORMAT raw COMPRESSION GZip)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lamplighter.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES lamplighter.bash DESTINATION share/bash-completion/completions RENAME lamplighter)
install(FILES lamplighter.zsh DESTINATION share/zsh/vendor-completions RENAME _lamplighter)
install(FILES lamplighter.fish DESTINATION share/fish/vendor_completions.d)
install(FILES lamplighter.service DESTINATION lib/systemd/system)
# It lies outside the prefix, so only the package has it.
install(FILES lamplighter.default DESTINATION /etc/default RENAME lamplighter COMPONENT defaults EXCLUDE_FROM_ALL)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Lamplighter)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/lamplighter)
configure_package_config_file(LamplighterConfig.cmake.in LamplighterConfig.cmake
  INSTALL_DESTINATION ${package} PATH_VARS share)
write_basic_package_version_file(LamplighterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT LamplighterTargets NAMESPACE Lamplighter:: DESTINATION ${package} COMPONENT library)
install(FILES ${root}/cmake/Dependencies.cmake ${CMAKE_CURRENT_BINARY_DIR}/LamplighterConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/LamplighterConfigVersion.cmake DESTINATION ${package} COMPONENT library)
install(DIRECTORY ${root}/plugin/ ${root}/adapters DESTINATION ${headers} COMPONENT library
  FILES_MATCHING PATTERN *.hpp PATTERN web EXCLUDE PATTERN packaging EXCLUDE PATTERN engine EXCLUDE)
install(FILES ${root}/plugin/engine/engine.hpp ${root}/plugin/engine/messages.hpp ${root}/plugin/engine/view.hpp
  ${root}/plugin/engine/probe.hpp
  DESTINATION ${headers}/engine COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lamplighter project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program defaults library)
set(CPACK_COMPONENT_PROGRAM_GROUP server)
set(CPACK_COMPONENT_DEFAULTS_GROUP server)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME lamplighter)
set(CPACK_DEBIAN_SERVER_PACKAGE_SECTION misc)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
  "It runs YAML rules over Home Assistant, Vera and MQTT devices, with a dashboard.")
set(CPACK_DEBIAN_SERVER_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "ca-certificates, init-system-helpers, passwd, tzdata")
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA debian/*)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME lamplighter-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers and static libraries, for embedding the engine or adding an adapter.")
set(boost ${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR})
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "lamplighter (= ${PROJECT_VERSION})" pkg-config
  libboost${boost}-dev libboost-url${boost}-dev libcli11-dev libfmt-dev libhowardhinnant-date-dev libmosquitto-dev
  libpcre2-dev libre2-dev libspdlog-dev libsqlite3-dev libssl-dev libunistring-dev libyaml-cpp-dev libzstd-dev
  nlohmann-json3-dev)
include(CPack)
