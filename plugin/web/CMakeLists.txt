# The dashboard's pages, bundled into a folder beside the program.
find_program(NPM_PROGRAM npm)
if(NOT NPM_PROGRAM)
  message(FATAL_ERROR "The pages need Node 18 or later and npm. To build without them, set LAMPLIGHTER_PAGES=OFF.")
endif()

set(packages ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${packages}
  COMMAND ${NPM_PROGRAM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing the pages' packages")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.css *.html *.svg *.mjs)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/pages/index.html
  COMMAND ${NPM_PROGRAM} run --silent build -- ${PROJECT_BINARY_DIR}/pages
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/pages/index.html
  DEPENDS ${packages} ${sources} ${PROJECT_SOURCE_DIR}/rules/kit.js
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the pages")
add_custom_target(pages ALL DEPENDS ${PROJECT_BINARY_DIR}/pages/index.html)
