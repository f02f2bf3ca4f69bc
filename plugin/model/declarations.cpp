#include "model/declarations.hpp"

#include <algorithm>

namespace lamplighter::config {

DeclaredType DeclaredType::around(Kind kind, DeclaredType element) {
  // Whatever walks a type recurses this deep.
  constexpr int kDeepest = 256;
  int depth = 0;
  for (const DeclaredType* each = &element; each != nullptr; each = each->inner.get()) ++depth;
  if (depth > kDeepest) element = {};
  return {.kind = kind, .inner = std::make_shared<const DeclaredType>(std::move(element))};
}

const TypedName* RecordType::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &TypedName::name);
  return found == fields.end() ? nullptr : &*found;
}

std::string Declarations::spell(const DeclaredType& type) const {
  const std::string mark = type.may_be_null ? "?" : "";
  switch (type.kind) {
    case DeclaredType::Kind::any:
    case DeclaredType::Kind::null: break;
    case DeclaredType::Kind::number: return "number" + mark;
    case DeclaredType::Kind::text: return "text" + mark;
    case DeclaredType::Kind::boolean: return "boolean" + mark;
    case DeclaredType::Kind::record:
      return (type.record < records.size() ? records[type.record].name : "object") + mark;
    case DeclaredType::Kind::list: return '[' + spell(type.element()) + ']' + mark;
    case DeclaredType::Kind::map: return '{' + spell(type.element()) + '}' + mark;
  }
  return "any";
}

}  // namespace lamplighter::config
