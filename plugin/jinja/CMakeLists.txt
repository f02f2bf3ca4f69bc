lamplighter_layer(jinja filters.cpp parser.cpp render.cpp)
target_link_libraries(lamplighter_jinja PUBLIC Lamplighter::expr)
