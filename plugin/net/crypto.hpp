#pragma once

#include <string>
#include <string_view>

namespace lamplighter::net {

/// In lower-case hex.
std::string sha256(std::string_view bytes);
/// So many bytes that nobody can guess, in lower-case hex.
std::string random_hex(std::size_t bytes);

}  // namespace lamplighter::net
