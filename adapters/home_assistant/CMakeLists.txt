lamplighter_layer(home_assistant assistance.cpp call_queue.cpp calls.cpp catalogue.cpp contexts.cpp domains.cpp entities.cpp home_assistant.cpp originals.cpp profiles.cpp services.cpp session.cpp users.cpp)
target_link_libraries(lamplighter_home_assistant PUBLIC Lamplighter::kit)
