#include "model/address.hpp"

#include <arpa/inet.h>

#include "expr/text/unicode.hpp"

namespace lamplighter::config {

std::optional<Address> parse_address(const std::string& text) {
  Address address{};
  const std::string as_v6 = text.find(':') == std::string::npos ? "::ffff:" + text : text.substr(0, text.find('%'));
  return inet_pton(AF_INET6, as_v6.c_str(), address.data()) == 1 ? std::optional{address} : std::nullopt;
}

bool is_web_address(std::string_view text) {
  const std::string start = expr::to_lower(text.substr(0, expr::byte_of_character(text, 8)));
  return start.starts_with("http://") || start.starts_with("https://");
}

}  // namespace lamplighter::config
