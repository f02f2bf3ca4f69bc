#include "moving/past_states.hpp"

#include <fmt/core.h>

#include "adapters/kit/values.hpp"
#include "expr/freeze.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::moving {
namespace {

using adapters::is_text;
using adapters::text_of;

/// A group's members are not recorded, so those of today stand for them.
constexpr const char* kMembers = "entity_id";
/// Stands for a change of attributes that are not recorded.
constexpr const char* kUnseenChange = "unrecorded_change";

double seconds_in(const Value& time) {
  return static_cast<double>(expr::parse_date_time(text_of(time), expr::Zone{}).value_or(0)) / expr::kSecond;
}

}  // namespace

PastStates::PastStates(const Value& present, Millis from) {
  for (const Value& state : present.items()) {
    const std::string id = text_of(state["entity_id"]);
    present_[id] = state["attributes"];
    if (seconds_in(state["last_updated"]) * expr::kSecond >= static_cast<double>(from)) continue;
    rows_[id] =
        Value::object({{"s", state["state"]}, {"a", state["attributes"]}, {"lc", seconds_in(state["last_changed"])}});
    for (const auto& [name, value] : state["attributes"].members()) recorded_attributes_[id].emplace(name.as_text());
  }
}

Value PastStates::take(const Recorded& state) {
  const std::string& id = state.id;
  const auto known = rows_.find(id);
  const Value before = known == rows_.end() ? Value{} : known->second;
  if (text_of(state.row["s"]).empty() && state.row["a"].members().empty()) {
    rows_[id] = {};
    return Value::object({{"r", Value::array({id})}});
  }
  const Value attributes = state.row["a"].is_object() ? expr::working_copy(state.row["a"]) : Value::object();
  if (present_.contains(id) && attributes[kMembers].is_null() && present_[id][kMembers].is_array())
    attributes.as_object().set(kMembers, present_[id][kMembers]);
  for (const auto& [name, value] : attributes.members()) recorded_attributes_[id].emplace(name.as_text());
  const bool has_changed = state.row["lc"].is_null();
  if (!has_changed && same_data(attributes, expr::with_member(before["a"], kUnseenChange, {})))
    attributes.as_object().set(kUnseenChange, state.seconds);
  const Value row = rows_[id] = Value::object(
      {{"s", state.row["s"]}, {"a", attributes}, {"lc", state.row[has_changed ? "lu" : "lc"]}, {"lu", state.seconds}});
  if (before.is_null()) return Value::object({{"a", Value::object({{id, expr::working_copy(row)}})}});
  expr::Items gone;
  for (const auto& [name, value] : before["a"].members()) {
    if (attributes.as_object().find(name.as_text()) == nullptr) gone.push_back(name);
  }
  const Value diff = Value::object({{"+", row}, {"-", Value::object({{"a", Value::array(std::move(gone))}})}});
  return Value::object({{"c", Value::object({{id, diff}})}});
}

Value PastStates::snapshot() const {
  const Value all = Value::object();
  for (const auto& [id, row] : rows_) {
    if (!row.is_null()) all.as_object().set(id, expr::working_copy(row));
  }
  return Value::object({{"a", all}});
}

std::set<std::string> PastStates::present_ids() const {
  std::set<std::string> ids;
  for (const auto& [id, attributes] : present_) ids.insert(id);
  return ids;
}

bool PastStates::is_on(const std::string& id) const { return rows_.contains(id) && is_text(rows_.at(id)["s"], "on"); }

std::vector<std::string> PastStates::unrecorded_attributes(const std::string& id) const {
  std::vector<std::string> names;
  if (!present_.contains(id) || !recorded_attributes_.contains(id)) return names;
  for (const auto& [name, value] : present_.at(id).members()) {
    if (!recorded_attributes_.at(id).contains(name.as_text())) names.emplace_back(name.as_text());
  }
  return names;
}

std::string PastStates::lack_for(const Needs& needs) const {
  for (const std::string& id : needs.entities) {
    if (lacks(id)) return fmt::format("Home Assistant does not record {}.", id);
    for (const std::string& name : unrecorded_attributes(id)) {
      if (needs.words.contains(name))
        return fmt::format("Home Assistant does not record the attribute {} of {}.", name, id);
    }
  }
  return {};
}

}  // namespace lamplighter::moving
