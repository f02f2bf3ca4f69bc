#include "api/dashboard/vocabulary.hpp"

#include "expr/builtins/builtins.hpp"

namespace lamplighter::api {
namespace {

using expr::Value;

template <class Things, class Describe>
Value array_of(const Things& things, Describe describe) {
  expr::Items list;
  for (const auto& each : things) list.emplace_back(describe(each));
  return Value::array(std::move(list));
}

/// Without the ids of devices.
template <class Id>
Value names_among(const config::ByName<Id>& ids) {
  expr::Items list;
  for (const auto& [name, id] : ids) {
    if (name.find('>') == std::string::npos) list.emplace_back(name);
  }
  return Value::array(std::move(list));
}

}  // namespace

Value vocabulary_of(const config::House& house) {
  const config::Declarations& declared = house.declarations;
  const auto name = [](const auto& each) { return Value{each.name}; };
  const auto part = [&](const config::TypedName& each) {
    return Value::object({{"name", each.name}, {"type", declared.spell(each.type)}, {"doc", each.doc}});
  };
  const auto definition = [&](const auto& entry) {
    const config::Signature& each = entry.second;
    return Value::object({{"name", each.name},
                          {"doc", each.doc},
                          {"parameters", array_of(each.parameters, part)},
                          {"result", declared.spell(each.result)}});
  };
  const auto record = [&](const config::RecordType& each) {
    return Value::object({{"name", each.name}, {"doc", each.doc}, {"fields", array_of(each.fields, part)}});
  };
  Value holds = Value::object();
  for (const auto& [id, type] : declared.holds) holds.as_object().set(house.variables[id].name, declared.spell(type));
  return Value::object({{"entities", names_among(house.entity_ids)},
                        {"variables", names_among(house.variable_ids)},
                        {"functions", names_among(house.function_ids)},
                        {"routines", array_of(house.routines, name)},
                        {"builtins", array_of(expr::builtins(), name)},
                        {"definitions", array_of(declared.signatures, definition)},
                        {"records", array_of(declared.records, record)},
                        {"holds", holds}});
}

}  // namespace lamplighter::api
