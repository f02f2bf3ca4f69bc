add_subdirectory(expr)
