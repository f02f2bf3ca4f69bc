#pragma once

#include <map>
#include <string>
#include <vector>

#include "expr/time/zone.hpp"
#include "expr/value.hpp"

namespace lamplighter::cli {

/// The evidence on many rules for the terminal, with what differs last, where it is seen.
class EvidenceText {
 public:
  /// `zone` is its name.
  explicit EvidenceText(const expr::Value& zone);

  /// `evidence` is as moving::Evidence::of gives it.
  void add(const expr::Value& rule, const expr::Value& evidence);
  [[nodiscard]] std::string whole() const;

 private:
  expr::Zone zone_;
  std::vector<std::string> agreeing_;
  std::vector<std::string> differing_;
  /// The rules without evidence, by the reason.
  std::map<std::string, std::vector<std::string>> undecided_;
};

}  // namespace lamplighter::cli
