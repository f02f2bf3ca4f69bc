#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <optional>
#include <string>

#include "api/live/live_views.hpp"

namespace lamplighter::api {

/// What one client of the live feed follows, and what it has not been told yet. It notes only which
/// things changed, so however far a client falls behind, it is owed one message of bounded size.
class Subscriptions {
 public:
  Subscriptions(Viewer viewer, std::string viewer_id) : viewer_{std::move(viewer)}, viewer_id_{std::move(viewer_id)} {}

  /// Replaces the topics. Throws expr::Error, and changes nothing, if one is of no known form.
  void follow(const expr::Value& topics);
  /// The engine has a new house, so every topic begins again with a snapshot.
  void begin_again(bool is_admin);
  /// Returns whether there may be something to tell.
  bool observe(const engine::Outcome& outcome);

  struct Update {
    expr::Value snapshot = expr::Value::object();
    expr::Value changes = expr::Value::object();
    /// The snapshot of the topic `entities`, which clients share, is left to the caller.
    bool wants_all_entities = false;
    /// Of feeds that failed, each once.
    std::vector<std::string> errors;
  };
  Update take_update(engine::Engine& engine);

 private:
  struct Feed {
    expr::Value value;
    /// What it read; nothing if it may depend on anything.
    std::optional<std::vector<engine::Dependency>> basis;
    std::string error;
  };
  struct Topic {
    bool is_new = true;
    /// For entities, variables and rules.
    boost::unordered_flat_set<std::uint32_t> changed;
    /// For rules: those with a timer or a run, which may end without a word, as last shown.
    std::map<std::uint32_t, expr::Value> busy;
    std::map<std::string, Feed> feeds;
    /// For a topic that is always sent whole.
    expr::Value last;
  };

  expr::Value entities(const engine::HouseView& live, Topic& topic) const;
  expr::Value variables(const engine::HouseView& live, Topic& topic) const;
  expr::Value rules(const engine::HouseView& live, Topic& topic) const;
  expr::Value feeds(engine::Engine& engine, std::string_view instance, Topic& topic, Update& update) const;
  expr::Value whole(engine::Engine& engine, std::string_view name) const;

  Viewer viewer_;
  std::string viewer_id_;
  std::map<std::string, Topic, std::less<>> topics_;
};

}  // namespace lamplighter::api
