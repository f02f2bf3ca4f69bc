#include "expr/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json_writer.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

class Writer {
 public:
  Writer(std::string_view indent, std::size_t max_bytes) : indent_{indent}, max_bytes_{max_bytes} {}

  void write(const Value& value, int depth) {
    if (value.is_string()) {
      out.text(value.as_text());
    } else if (value.is_container()) {
      write_container(value, depth + 1);
    } else if (value.is_number()) {
      out.number(value.as_number());
    } else if (value.is_bool()) {
      out.truth(value.as_bool());
    } else {
      out.null();
    }
    if (out.view().size() > max_bytes_) throw Error{fmt::format("JSON is longer than {} MiB", max_bytes_ >> 20)};
  }

  JsonWriter out;

 private:
  void write_container(const Value& value, int depth) {
    // Replies and saved records wrap a user's value in a few levels of their own.
    check_depth(depth - 16);
    out.open(value.is_array() ? '[' : '{');
    bool empty = true;
    for (const Value& item : value.items()) {
      break_line(std::exchange(empty, false) ? "\n" : ",\n", depth);
      write(item, depth);
    }
    for (const Member& member : value.members()) {
      break_line(std::exchange(empty, false) ? "\n" : ",\n", depth);
      out.any_key(member.key.as_text());
      if (!indent_.empty()) out.raw(" ");
      write(member.value, depth);
    }
    if (!empty) break_line("\n", depth - 1);
    out.close(value.is_array() ? ']' : '}');
  }

  void break_line(std::string_view ending, int depth) {
    if (indent_.empty()) return;
    out.raw(ending);
    for (int level = 0; level < depth; ++level) out.raw(indent_);
    out.restart();
  }

  std::string_view indent_;
  std::size_t max_bytes_;
};

/// Builds values from nlohmann's parser events, with no tree of its own in between.
class Reader {
 public:
  explicit Reader(int max_depth) : max_depth_{static_cast<std::size_t>(max_depth)} {}

  bool null() { return add({}); }
  bool boolean(bool truth) { return add(truth); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(text); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Value::object()); }
  bool start_array(std::size_t /*size*/) { return open(Value::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& text) {
    key_ = text;
    return true;
  }
  static bool parse_error(std::size_t position, const std::string& /*token*/,
                          const nlohmann::json::exception& /*error*/) {
    throw Error{fmt::format("not valid JSON (at byte {})", position)};
  }

  Value result;

 private:
  bool add(Value value) {
    if (open_.empty()) {
      result = std::move(value);
    } else if (open_.back().is_object()) {
      open_.back().as_object().set(key_, std::move(value));
    } else if (open_.back().as_array().size() < limits::kElements) {
      open_.back().as_array().edit().push_back(std::move(value));
    } else {
      throw Error{"an array holds at most 1,000,000 elements"};
    }
    return true;
  }
  bool open(const Value& container) {
    if (open_.size() >= max_depth_) throw Error{fmt::format("JSON is nested more than {} deep", max_depth_)};
    add(container);
    open_.push_back(container);
    return true;
  }
  bool close() {
    open_.pop_back();
    return true;
  }

  std::size_t max_depth_;
  std::vector<Value> open_;
  Value key_;
};

}  // namespace

std::string to_json(const Value& value, std::string_view indent, std::size_t max_bytes) {
  Writer writer{indent, max_bytes};
  writer.write(value, 0);
  return writer.out.take();
}

Value parse_json(std::string_view text, int max_depth) {
  // The parser would take a NUL for the end of the text.
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos) {
    throw Error{fmt::format("not valid JSON (at byte {})", at + 1)};
  }
  Reader reader{max_depth};
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &reader);
  return std::move(reader.result);
}

std::string describe(const Value& value) {
  if (value.is_string()) return in_quotes(value.as_text());
  if (!value.is_container()) return to_text(value);
  const std::string json = to_json(value, {}, limits::kMemoryBytes);
  const std::size_t cut = byte_of_character(json, 200);
  return cut < json.size() ? json.substr(0, cut) + "..." : json;
}

}  // namespace lamplighter::expr
