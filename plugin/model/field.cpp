#include "model/field.hpp"

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/text/encoding.hpp"

namespace lamplighter::config {

Field member_of(const Field& object, std::string_view key) {
  if (object.is_constant()) return {.value = object.value[key]};
  const expr::Items& keys = object.value.items();
  const auto found = std::ranges::find(keys, key, &Value::as_text);
  return object.kind != Field::Kind::object || found == keys.end()
             ? Field{}
             : object.parts[static_cast<std::size_t>(found - keys.begin())];
}

Value fill_in(const Field& field, const std::function<Value(ProgramId)>& run,
              const std::function<Value(const Value&)>& settle) {
  if (field.is_constant()) return field.value;
  if (field.kind == Field::Kind::expression) return run(field.program);
  expr::Items parts;
  for (const Field& part : field.parts) parts.push_back(fill_in(part, run, settle));
  if (field.kind == Field::Kind::list) return expr::freeze(Value::array(std::move(parts)));
  if (field.kind != Field::Kind::object) {
    std::string text;
    for (const Value& part : parts) {
      if (!part.is_null()) expr::append_text(text, settle(part));
    }
    return field.kind == Field::Kind::escaped ? expr::percent_encode(text) : text;
  }
  Value object = Value::object();
  for (std::size_t at = 0; at < parts.size(); ++at) object.as_object().set(field.value.items()[at], parts[at]);
  return expr::freeze(std::move(object));
}

}  // namespace lamplighter::config
