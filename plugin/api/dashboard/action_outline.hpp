#pragma once

#include "model/house.hpp"

namespace lamplighter::api {

/// A rule's actions for people to read: a list of `{label, actions}`, each action `{verb, text, parts}`, and its parts
/// such a list again. What may hold a password or a code is left out unless `is_admin`.
expr::Value outline_of_actions(const config::House& house, config::RuleId id, bool is_admin);

}  // namespace lamplighter::api
