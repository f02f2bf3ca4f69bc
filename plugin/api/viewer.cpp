#include "api/viewer.hpp"

#include "expr/error.hpp"
#include "net/crypto.hpp"

namespace lamplighter::api {

std::string new_viewer_key() { return net::random_hex(16); }

std::string viewer_of(const std::string& key) {
  if (key.size() < 32 || key.size() > 64 || key.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    throw expr::Error{"a viewer key is 32 to 64 hex digits; /api/v1/viewer gives one"};
  return net::sha256(key).substr(0, 24);
}

}  // namespace lamplighter::api
