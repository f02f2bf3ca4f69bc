#pragma once

#include <string>
#include <vector>

#include "model/house.hpp"

/// Keeps a house's secrets out of the journal's JSON, by putting their names in their places.
namespace lamplighter::store {

class SecretMarker {
 public:
  SecretMarker() = default;
  explicit SecretMarker(const config::House& house);

  /// Fills `hidden` and returns true, if there may be a secret in `json`. One is found inside a text,
  /// plain or percent-encoded, and as a whole number.
  bool hide(std::string_view json, std::string& hidden) const;

 private:
  struct Needle {
    std::string text;
    char form = 0;
    std::string name;
  };

  /// The longest first.
  std::vector<Needle> needles_;
};

[[nodiscard]] bool has_secret_marks(std::string_view line);
/// With the house's present secrets. One that it no longer has, or that does not fit its place, becomes `1`.
std::string with_secrets(std::string_view line, const config::House& house);

/// For a scenario, whose texts are written as in JSON: puts `<secret NAME>` or `<encoded secret NAME>` for each secret.
std::string name_secrets(const std::string& text, const config::House& house);
/// Undoes name_secrets(). A name that the house has no secret of stays as it is.
std::string fill_in_secrets(std::string text, const config::House& house);
inline constexpr std::string_view kSecretWord = "secret ";

}  // namespace lamplighter::store
