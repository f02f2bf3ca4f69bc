#pragma once

#include <memory>
#include <string>

#include "net/http.hpp"

namespace lamplighter::net {

/// Reads one HTTP message as its bytes arrive. It keeps Beast's parser out of other files.
class HttpReader {
 public:
  enum class Kind : std::uint8_t { request, response, response_without_body };
  enum class State : std::uint8_t { in_head, in_body, done, head_too_large, body_too_large, malformed };

  static constexpr std::size_t kLargestHead = 16U << 10U;

  HttpReader(Kind kind, std::size_t largest_body);
  HttpReader(const HttpReader&) = delete;
  HttpReader& operator=(const HttpReader&) = delete;
  ~HttpReader();

  /// Removes from `buffer` what it can use.
  State read(std::string& buffer);
  /// The peer has closed, which ends a response that gave no length.
  State finish();

  /// Filled as far as the message has been read. For a response, only the headers and body.
  HttpRequest& message();
  [[nodiscard]] int status() const;
  [[nodiscard]] bool keeps_alive() const;

 private:
  class Parser;
  template <bool IsRequest>
  class ParserFor;
  std::unique_ptr<Parser> parser_;
};

std::string_view reason_phrase(int status);

}  // namespace lamplighter::net
