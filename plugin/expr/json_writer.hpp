#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace lamplighter::expr {

/// Writes JSON piece by piece, with no tree of values in between, and puts in the commas. One that
/// is cleared and used again allocates nothing.
class JsonWriter {
 public:
  /// `{` or `[`.
  void open(char bracket) {
    separate();
    put(bracket);
    is_first_ = true;
  }
  void close(char bracket) {
    put(bracket);
    is_first_ = false;
  }
  /// One of the program's own, which needs no escapes.
  JsonWriter& key(std::string_view name) {
    separate();
    put('"');
    raw(name);
    raw("\":");
    is_first_ = true;
    return *this;
  }
  JsonWriter& any_key(std::string_view name) {
    text(name);
    put(':');
    is_first_ = true;
    return *this;
  }

  /// A value that is JSON already.
  void word(std::string_view spelling) {
    separate();
    raw(spelling);
  }
  void null() { word("null"); }
  void truth(bool truth) { truth ? word("true") : word("false"); }
  void text(std::string_view text);
  void integer(std::int64_t number);
  /// NaN and the infinities become null.
  void number(double number);

  /// Bytes that are no value, such as a line break. After `restart`, the next value has no comma before it.
  void raw(std::string_view bytes) {
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }
  void restart() { is_first_ = true; }

  [[nodiscard]] std::string_view view() const { return {buffer_.data(), size_}; }
  void clear() {
    size_ = 0;
    is_first_ = true;
  }
  /// Leaves this empty.
  std::string take() {
    buffer_.resize(size_);
    clear();
    return std::exchange(buffer_, {});
  }

 private:
  char* room(std::size_t bytes) {
    if (buffer_.size() - size_ < bytes) grow(bytes);
    return buffer_.data() + size_;
  }
  void grow(std::size_t bytes);
  void put(char byte) {
    *room(1) = byte;
    ++size_;
  }
  void separate() {
    if (!std::exchange(is_first_, false)) put(',');
  }

  /// Only the first `size_` bytes count.
  std::string buffer_;
  std::size_t size_ = 0;
  bool is_first_ = true;
};

}  // namespace lamplighter::expr
