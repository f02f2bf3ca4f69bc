#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/messages.hpp"

namespace lamplighter::adapters::hass {

/// What Home Assistant attaches to a state, to say what led to it.
struct Context {
  std::string id;
  std::string parent_id;
  std::string user_id;

  /// Takes the `c` of a state or of a diff, which has only what has changed.
  void update(const expr::Value& given);
};

/// Works out from its context who made a change.
///
/// The token's user is usually a person too, and the answer that names the context of a request of ours comes after the
/// changes that it made. So each request that is under way claims the first new context of that user's that can be its.
class Contexts {
 public:
  struct Author {
    /// Nothing if the hub does not tell, and for the very entity that was commanded: it keeps a context for five
    /// seconds, whoever touches it meanwhile.
    std::optional<engine::Actor> by;
    bool is_command = false;
    /// The automation that showed this context first, or the user whose it is; either may be empty.
    std::string automation = {};
    std::string user_id = {};
  };

  struct Request {
    /// Empty for a rule's `call`.
    std::string entity;
    std::vector<std::string> targets;
    /// Other entities than its targets may change by it.
    bool has_side_effects = false;
    bool has_claimed = false;
  };

  void begin_request(std::int64_t number, Request request) { requests_[number] = std::move(request); }
  /// `context` is that of the answer, if there is one.
  void end_request(std::int64_t request, const expr::Value& context);
  Author author_of(const std::string& entity, const Context& context);

 private:
  struct Known {
    engine::Actor by = engine::Actor::person;
    std::string commanded = {};
    std::string automation = {};
  };

  Known& remember(const std::string& id, Known known);
  Known identify(const std::string& entity, const Context& context);

  std::map<std::int64_t, Request> requests_;
  std::map<std::string, Known> known_;
  std::deque<std::string> oldest_first_;
  std::string own_user_;
};

}  // namespace lamplighter::adapters::hass
