#include "support/property.hpp"

#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

#include "support/catch.hpp"

namespace lamplighter::test {

void check_property(int tries, const std::function<std::string(const Choices&)>& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 2027;
    parameters.maxSuccess = tries;
  }
  const auto testable = [&] {
    const auto any_number = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint16_t>());
    if (const std::string fault = property(*rc::gen::container<Choices>(any_number)); !fault.empty()) RC_FAIL(fault);
  };
  const rc::detail::TestResult result = rc::detail::checkTestable(testable, rc::detail::TestMetadata{}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  INFO("seed " << parameters.seed << '\n' << report.str());
  CHECK(result.is<rc::detail::SuccessResult>());
}

}  // namespace lamplighter::test
