#include "config/records/record_fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using Kind = DeclaredType::Kind;

bool is_required(const DeclaredType& type) { return type.kind != Kind::any && !type.may_be_null; }

std::vector<std::string> field_names(const RecordType& record) {
  std::vector<std::string> names;
  names.reserve(record.fields.size());
  for (const TypedName& each : record.fields) names.push_back(each.name);
  return names;
}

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
  // An object with more is a table, whose further keys are not followed.
  constexpr std::size_t kMostFields = 100;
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
  if (parts.front().kind == Kind::map) return {};
  DeclaredType whole = new_object();
  for (const DeclaredType& part : parts) {
    if (part.kind != Kind::record || (is_written_out(part) && object_of(part).is_open)) open(whole);
    if (part.kind != Kind::record) continue;
    const std::vector<TypedName>& fields = record_of(part).fields;
    for (std::size_t at = 0; at < fields.size(); ++at) {
      // A later part overrides an earlier one.
      Object& own = object_of(whole);
      if (const TypedName* earlier = own.record.find(fields[at].name)) {
        own.offsets.erase(own.offsets.begin() + (earlier - own.record.fields.data()));
        own.record.fields.erase(own.record.fields.begin() + (earlier - own.record.fields.data()));
      }
      add_field(whole, fields[at].name, fields[at].type, is_written_out(part) ? object_of(part).offsets[at] : kNone);
    }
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
    if (whole.is_declared || whole.element().is_declared)
      report_(offset,
              {fmt::format("{} is a list, and has no {}", declared_.spell(without_null(whole)), expr::in_quotes(name)),
               name == "length" ? "write len()" : "go through it with `each`, or pick one with [ ]"});
    return {};
  }
  if (whole.is_declared && (whole.kind == Kind::number || whole.kind == Kind::text || whole.kind == Kind::boolean))
    report_(offset, {fmt::format("a {} has no {}", declared_.spell(without_null(whole)), expr::in_quotes(name))});
  if (whole.kind != Kind::record) return whole.element();
  const RecordType& record = record_of(whole);
  if (const TypedName* found = record.find(name)) return found->type;
  if (is_written_out(whole)) return {};
  report_(offset, {fmt::format("{} has no field {}", record.name, expr::in_quotes(name)),
                   hint_among(name, field_names(record))});
  return {};
}

DeclaredType RecordFit::joined(const DeclaredType& one, const DeclaredType& other) const {
  if (one.kind == Kind::null) return other;
  if (other.kind == Kind::null) return one;
  if (one.kind != other.kind) return {};
  if (one.inner && one.inner != other.inner)
    return DeclaredType::around(one.kind, joined(one.element(), other.element()));
  if (one.record == other.record) return one;
  // A declared record and a stand-in for it, as in `seat ?? {name: "nobody"}`.
  const auto covers = [&](const DeclaredType& wide, const DeclaredType& narrow) {
    return !is_written_out(wide) && is_written_out(narrow) &&
           std::ranges::all_of(record_of(narrow).fields,
                               [&](const TypedName& each) { return record_of(wide).find(each.name) != nullptr; });
  };
  return covers(one, other) ? one : covers(other, one) ? other : DeclaredType{};
}

void RecordFit::check(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset, bool may_have_more) {
  // A map may well have a record's fields.
  if (given.kind == Kind::any || wanted.kind == Kind::any || (given.kind == Kind::map && wanted.kind == Kind::record))
    return;
  if (given.kind == Kind::null) {
    if (is_required(wanted))
      report_(offset, {fmt::format("expected {}, but this can be null", declared_.spell(wanted)),
                       fmt::format("if that is meant, declare it as {}?", declared_.spell(wanted))});
  } else if (given.kind == Kind::record && (wanted.kind == Kind::record || wanted.kind == Kind::map)) {
    if (depth_ == 0) compared_.clear();
    if (given.record == wanted.record || depth_ > expr::limits::kValueDepth ||
        !compared_.emplace(given.record, wanted.record).second)
      return;
    ++depth_;
    check_fields(given, wanted, offset, may_have_more);
    --depth_;
  } else if (given.kind != wanted.kind) {
    report_(offset, {fmt::format("expected {}, but this is {}", declared_.spell(without_null(wanted)),
                                 declared_.spell(without_null(given)))});
  } else if (given.inner) {
    check(given.element(), wanted.element().or_null(), offset, may_have_more);
  }
}

void RecordFit::check_fields(const DeclaredType& given, const DeclaredType& wanted, std::uint32_t offset,
                             bool may_have_more) {
  const RecordType& own = record_of(given);
  for (std::size_t at = 0; at < own.fields.size(); ++at) {
    const std::uint32_t written = is_written_out(given) ? object_of(given).offsets[at] : kNone;
    // What a declared record has besides does no harm.
    if (wanted.kind == Kind::record && record_of(wanted).find(own.fields[at].name) == nullptr &&
        (written == kNone ||
         (may_have_more && slip_among(own.fields[at].name, field_names(record_of(wanted))).empty())))
      continue;
    const std::uint32_t place = written == kNone ? offset : written;
    check(own.fields[at].type, field(wanted, own.fields[at].name, place), place, may_have_more);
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
