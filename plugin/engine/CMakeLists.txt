# Everything but engine.hpp, view.hpp, messages.hpp and probe.hpp is private. Each of these may include only those
# before it.
set(private
  step/uses step/flat_map step/undo step/counters step/clock step/step step/startup step/digest
  schedule/occurrence schedule/watchers schedule/timers schedule/scheduler
  state/memories state/entities state/words state/members state/variables state/instances state/shadow
  trace/evidence trace/wording trace/tracer trace/alerts trace/publisher
  devices/facts devices/delivery devices/commands devices/intent devices/echoes devices/corrections
  devices/owed devices/ranges devices/entity_actions devices/reports
  conditions/evaluation conditions/filters conditions/literal_filter conditions/schedules conditions/explainer conditions/events
  conditions/conditions conditions/hypothesis conditions/member_list conditions/derived
  writes/keeps writes/planner writes/constraints writes/changes writes/pipeline writes/deferred writes/upkeep
  rules/run rules/waits rules/runner rules/write_actions rules/send_actions rules/actions rules/runs rules/for_each
  rules/handovers rules/rules rules/rounds rules/inputs
  parts inspect
  persist/codec persist/edits persist/rule_matching persist/removed_rules persist/restore persist/records
  persist/reload)

list(TRANSFORM private APPEND .cpp OUTPUT_VARIABLE patterns)
foreach(pattern IN LISTS patterns)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${pattern})
    list(APPEND sources ${pattern})
  endif()
endforeach()
lamplighter_layer(engine ${sources} view.cpp engine.cpp probe.cpp)
target_link_libraries(lamplighter_engine PUBLIC Lamplighter::config PRIVATE Boost::headers)
lamplighter_hot(engine)
if(NOT CMAKE_UNITY_BUILD)
  # An edit to one private header rebuilds many small files, which would each spend most of their time on these.
  target_precompile_headers(lamplighter_engine PRIVATE
    engine.hpp <algorithm> <boost/unordered/unordered_flat_map.hpp> <deque> <fmt/core.h> <map> <ranges>)
endif()

add_custom_target(engine_includes
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DPRIVATE=${private}" -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
  COMMENT "Checking who includes the engine's private headers" VERBATIM)
add_dependencies(lamplighter_engine engine_includes)
