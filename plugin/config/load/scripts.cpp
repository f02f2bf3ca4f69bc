#include "config/load/scripts.hpp"

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using TypeKind = DeclaredType::Kind;

const ByName<TypeKind>& plain_types() {
  static const ByName<TypeKind> types{
      {"any", TypeKind::any}, {"number", TypeKind::number}, {"text", TypeKind::text}, {"boolean", TypeKind::boolean}};
  return types;
}

}  // namespace

const Scripts::File& Scripts::read(const fs::path& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  File& file = entry->second;
  if (!is_new) return file;
  file.index =
      read_source(loader_.options.files, path, may_be_secret(path), loader_.house.sources, loader_.diagnostics);
  if (file.index == kNone) return file;
  file.script = expr::parse_script(loader_.house.sources.file(file.index).text,
                                   [&](std::string_view rest) { return length_of_id(loader_.house, rest); });
  for (const expr::Error& error : file.script.errors)
    loader_.error({file.index, error.offset}, error.what(), error.hint);
  return file;
}

void Scripts::declare(Scope& scope) {
  for (const fs::path& path : scope.script_files) {
    const File& file = read(path);
    if (file.index == kNone || !file.script.errors.empty()) loader_.symbols.note_incomplete(scope);
    if (file.index != kNone && scope.is_pack) loader_.house.pack_files.insert(file.index);
    for (const expr::Declaration& record : file.script.records) declare_record(scope, file, record);
  }
  while (!unfilled_.empty()) fill_record(scope, unfilled_.begin()->first);
  for (const fs::path& path : scope.script_files) {
    const File& file = read(path);
    for (const expr::Declaration& function : file.script.functions) declare_function(scope, file, function);
  }
}

void Scripts::declare_record(Scope& scope, const File& file, const expr::Declaration& record) {
  const Place place{file.index, record.offset};
  std::vector<RecordType>& records = loader_.house.declarations.records;
  const auto id = static_cast<std::uint32_t>(records.size());
  if (!loader_.symbols.check_name({.place = place, .text = record.name})) return;
  if (plain_types().contains(record.name))
    return loader_.error(place, expr::in_quotes(record.name) + " is a type already");
  if (const auto [first, is_new] = scope.records.try_emplace(record.name, id); !is_new) {
    const Unfilled& other = unfilled_.at(first->second);
    return loader_.symbols.defined_twice(place, record.name, {other.file->index, other.record->offset});
  }
  records.push_back({scope.prefix + record.name, record.doc});
  unfilled_.emplace(id, Unfilled{&file, &record});
}

void Scripts::fill_record(const Scope& scope, std::uint32_t id, int depth) {
  constexpr int kLongestLineage = 100;
  constexpr std::size_t kMostFields = 500'000;
  const auto found = unfilled_.find(id);
  if (found == unfilled_.end()) return;
  const expr::Declaration& written = *found->second.record;
  const std::uint32_t file = found->second.file->index;
  if (found->second.is_being_filled || depth > kLongestLineage)
    return loader_.error({file, written.type.offset}, "records extend each other in a circle, or more than 100 deep");
  found->second.is_being_filled = true;
  std::vector<RecordType>& records = loader_.house.declarations.records;
  if (const DeclaredType base = resolve(scope, written.type, {file}); base.kind == TypeKind::record) {
    fill_record(scope, base.record, depth + 1);
    if (field_count_ <= kMostFields) records[id].fields = records[base.record].fields;
  } else if (base.kind != TypeKind::any) {
    loader_.error({file, written.type.offset}, "only a record can be extended");
  }
  for (const expr::Declaration& field : written.parts) {
    if (records[id].find(field.name) != nullptr)
      loader_.error({file, field.offset}, written.type.name + " has " + expr::in_quotes(field.name) + " already");
    records[id].fields.push_back({field.name, resolve(scope, field.type, {file}), field.doc});
  }
  const std::size_t before = std::exchange(field_count_, field_count_ + records[id].fields.size());
  if (before <= kMostFields && field_count_ > kMostFields)
    loader_.error({file, written.offset}, "the records of a house have at most 500,000 fields in all");
  unfilled_.erase(found);
}

void Scripts::declare_function(Scope& scope, const File& file, const expr::Declaration& function) {
  const Place place{file.index, function.offset};
  if (!loader_.symbols.check_name({.place = place, .text = function.name})) return;
  for (const char* section : {"functions", "feeds"}) {
    if (const auto other = scope.section(section).find(function.name); other != scope.section(section).end())
      return loader_.symbols.defined_twice(place, function.name, other->second.key->place);
  }
  if (const ProgramId other = id_in(scope.functions, function.name); other != kNone)
    return loader_.symbols.defined_twice(place, function.name, loader_.house.declarations.signatures.at(other).place);
  const ProgramId id = loader_.linker.reserve_program();
  Signature signature{
      scope.prefix + function.name, function.doc, {}, resolve(scope, function.type, {file.index}), place};
  for (const expr::Declaration& parameter : function.parts) {
    loader_.symbols.check_name({.place = {file.index, parameter.offset}, .text = parameter.name});
    signature.parameters.push_back({parameter.name, resolve(scope, parameter.type, {file.index})});
  }
  scope.functions[function.name] = loader_.house.function_ids[signature.name] = id;
  loader_.house.declarations.signatures.emplace(id, std::move(signature));
  bodies_.emplace(&scope, Body{&file, &function, id});
}

void Scripts::compile(Scope& scope) {
  // A pack with a bad parameter has been emptied.
  if (scope.functions.empty()) return;
  for (auto [each, end] = bodies_.equal_range(&scope); each != end; ++each) {
    const auto& [file, function, program] = each->second;
    std::vector<std::string> parameters;
    parameters.reserve(function->parts.size());
    for (const expr::Declaration& parameter : function->parts) parameters.push_back(parameter.name);
    const std::string& text = loader_.house.sources.file(file->index).text;
    Reader{loader_, scope, Purity::script}.expression(
        {.kind = Node::Kind::scalar,
         .place = {file->index, function->body},
         .content = {{file->index, function->body}},
         .text = text.substr(function->body, function->end - function->body)},
        parameters, program);
  }
}

DeclaredType Scripts::resolve(const Scope& scope, const expr::WrittenType& written, Place start) {
  DeclaredType type;
  if (written.kind != expr::WrittenType::Kind::named) {
    type = DeclaredType::around(written.kind == expr::WrittenType::Kind::list ? TypeKind::list : TypeKind::map,
                                resolve(scope, written.element.front(), start));
  } else if (const auto plain = plain_types().find(written.name); plain != plain_types().end()) {
    type.kind = plain->second;
  } else if (const std::uint32_t record = id_in(scope.records, written.name); record != kNone) {
    type = {.kind = TypeKind::record, .record = record};
  } else if (!loader_.symbols.is_incomplete() && !loader_.diagnostics.is_full()) {
    expr::Suggestion suggestion{written.name};
    for (const auto& [name, kind] : plain_types()) suggestion.consider(name);
    for (const auto& [name, id] : scope.records) suggestion.consider(name);
    loader_.error({start.file, start.offset + written.offset}, "unknown type " + expr::in_quotes(written.name),
                  suggestion.hint("write number, text, boolean, any, a record's name, [Type] or {Type}"));
  }
  type.may_be_null = written.may_be_null;
  type.is_declared = true;
  return type;
}

DeclaredType Scripts::type_of(const Scope& scope, const Node& holds) {
  // Without quotes, YAML has read the brackets already.
  DeclaredType type;
  if (holds.is_list() && holds.items.size() == 1) {
    type = DeclaredType::around(TypeKind::list, type_of(scope, *holds.items.front()));
  } else if (holds.is_map() && holds.entries.size() == 1 && holds.entries.front().value->is_null()) {
    type = DeclaredType::around(TypeKind::map, type_of(scope, *holds.entries.front().key));
  } else if (!holds.is_scalar()) {
    report_wrong_type(holds, "a type, such as Seat, [Seat] or {Seat}", loader_.diagnostics);
  } else {
    loader_.attempt(holds.place, [&] { type = resolve(scope, expr::parse_type(holds.text), holds.content.place); });
  }
  type.is_declared = true;
  return type;
}

}  // namespace lamplighter::config
