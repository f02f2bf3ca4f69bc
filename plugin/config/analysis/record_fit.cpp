#include "config/analysis/record_fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using Kind = DeclaredType::Kind;

bool is_required(const DeclaredType& type) { return type.kind != Kind::any && !type.may_be_null; }

/// Where null is beside the point.
DeclaredType without_null(DeclaredType type) {
  type.may_be_null = false;
  return type;
}

}  // namespace

DeclaredType RecordFit::new_object() {
  objects_.emplace_back();
  return {.kind = Kind::record, .record = static_cast<std::uint32_t>(declared_.records.size() + objects_.size() - 1)};
}

void RecordFit::add_field(const DeclaredType& object, std::string_view name, const DeclaredType& type,
                          std::uint32_t offset) {
  // More than a record can have: it is a table.
  constexpr std::size_t kMostFields = 1'000;
  Object& own = object_of(object);
  const auto found = std::ranges::find(own.record.fields, name, &TypedName::name);
  if (found != own.record.fields.end()) {
    found->type = joined(found->type, type);
  } else if (own.offsets.size() == kMostFields) {
    own.is_open = true;
  } else {
    own.record.fields.push_back({std::string{name}, type});
    own.offsets.push_back(offset);
  }
}

void RecordFit::open(const DeclaredType& object) { object_of(object).is_open = true; }

DeclaredType RecordFit::merged(const std::vector<DeclaredType>& parts) {
  if (parts.front().kind == Kind::map) return parts.front();
  DeclaredType whole = new_object();
  for (const DeclaredType& part : parts) {
    if (part.kind != Kind::record || (is_written_out(part) && object_of(part).is_open)) open(whole);
    if (part.kind != Kind::record) continue;
    const std::vector<TypedName>& fields = record_of(part).fields;
    for (std::size_t at = 0; at < fields.size(); ++at)
      add_field(whole, fields[at].name, fields[at].type, is_written_out(part) ? object_of(part).offsets[at] : kNone);
  }
  return whole;
}

DeclaredType RecordFit::type_of(const expr::Value& constant, std::uint32_t offset) {
  if (constant.is_array()) return DeclaredType::around(Kind::list, {});
  if (!constant.is_object())
    return {constant.is_null()     ? Kind::null
            : constant.is_number() ? Kind::number
            : constant.is_string() ? Kind::text
            : constant.is_bool()   ? Kind::boolean
                                   : Kind::any};
  DeclaredType object = new_object();
  for (const auto& [key, member] : constant.members())
    add_field(object, key.as_text(), type_of(member, offset), offset);
  return object;
}

bool RecordFit::is_written_out(const DeclaredType& type) const {
  return type.kind == Kind::record && type.record >= declared_.records.size();
}

const RecordType& RecordFit::record_of(const DeclaredType& type) const {
  return is_written_out(type) ? objects_[type.record - declared_.records.size()].record
                              : declared_.records[type.record];
}

DeclaredType RecordFit::field(const DeclaredType& whole, std::string_view name, std::uint32_t offset) {
  if (whole.kind == Kind::list && !name.empty() && !expr::is_digit(name[0])) {
    if (whole.element().kind == Kind::record && !is_written_out(whole.element()))
      report_(offset,
              {fmt::format("{} is a list, and has no {}", declared_.spell(without_null(whole)), expr::in_quotes(name)),
               "go through it with `each`, or pick one with [ ]"});
    return {};
  }
  if (whole.kind != Kind::record) return whole.element();
  const RecordType& record = record_of(whole);
  if (const TypedName* found = record.find(name)) return found->type;
  if (is_written_out(whole)) return {};
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const TypedName& each : record.fields) names.push_back(each.name);
  report_(offset, {fmt::format("{} has no field {}", record.name, expr::in_quotes(name)), hint_among(name, names)});
  return {};
}

DeclaredType RecordFit::joined(const DeclaredType& one, const DeclaredType& other) const {
  if (one.kind == Kind::null) return other;
  if (other.kind == Kind::null) return one;
  if (one.kind != other.kind) return {};
  if (one.inner) return DeclaredType::around(one.kind, joined(one.element(), other.element()));
  if (one.record == other.record) return one;
  // A declared record and a stand-in for it, as in `seat ?? {name: "nobody"}`.
  const auto covers = [&](const DeclaredType& wide, const DeclaredType& narrow) {
    return !is_written_out(wide) && is_written_out(narrow) &&
           std::ranges::all_of(record_of(narrow).fields,
                               [&](const TypedName& each) { return record_of(wide).find(each.name) != nullptr; });
  };
  return covers(one, other) ? one : covers(other, one) ? other : DeclaredType{};
}

void RecordFit::check(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset) {
  if (given.kind == Kind::any || wanted.kind == Kind::any) return;
  if (given.kind == Kind::null) {
    if (is_required(wanted))
      report_(offset, {fmt::format("expected {}, but this can be null", declared_.spell(wanted)),
                       fmt::format("if that is meant, declare it as {}?", declared_.spell(wanted))});
  } else if (given.kind == Kind::record && (wanted.kind == Kind::record || wanted.kind == Kind::map)) {
    if (given.record == wanted.record || std::ssize(under_way_) > expr::limits::kValueDepth) return;
    if (!under_way_.emplace(given.record, wanted.record).second) return;
    check_fields(given, wanted, offset);
    under_way_.erase({given.record, wanted.record});
  } else if (given.kind != wanted.kind) {
    report_(offset, {fmt::format("expected {}, but this is {}", declared_.spell(without_null(wanted)),
                                 declared_.spell(without_null(given)))});
  } else if (given.inner) {
    check(given.element(), wanted.element().or_null(), offset);
  }
}

void RecordFit::check_fields(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset) {
  const RecordType& own = record_of(given);
  for (std::size_t at = 0; at < own.fields.size(); ++at) {
    const std::uint32_t written = is_written_out(given) ? object_of(given).offsets[at] : kNone;
    // What a declared record has besides does no harm.
    if (written == kNone && wanted.kind == Kind::record && record_of(wanted).find(own.fields[at].name) == nullptr)
      continue;
    const std::uint32_t place = written == kNone ? offset : written;
    check(own.fields[at].type, field(wanted, own.fields[at].name, place), place);
  }
  if (wanted.kind == Kind::map || (is_written_out(given) && object_of(given).is_open)) return;
  std::vector<std::string> missing;
  for (const TypedName& each : record_of(wanted).fields) {
    if (is_required(each.type) && own.find(each.name) == nullptr) missing.push_back(expr::in_quotes(each.name));
  }
  if (!missing.empty())
    report_(offset, {fmt::format("expected {}, but this {} lacks {}", record_of(wanted).name,
                                 is_written_out(given) ? "object" : own.name, fmt::join(missing, ", "))});
}

}  // namespace lamplighter::config
