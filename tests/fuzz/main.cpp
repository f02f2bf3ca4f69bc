// With libFuzzer this is its entry point. Without, it plays each file that is named, once.
// LAMPLIGHTER_FUZZ_TARGET says which target gets the bytes.

#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <map>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace {

bool feed(std::string_view input) {
  using namespace lamplighter::fuzz;
  static const auto target = [] {
    const std::map<std::string, bool (*)(std::string_view)> targets{{"expression", expression},
                                                                    {"jinja", jinja},
                                                                    {"import", import},
                                                                    {"house", house},
                                                                    {"script", script},
                                                                    {"mqtt", mqtt},
                                                                    {"home_assistant", home_assistant},
                                                                    {"vera", vera},
                                                                    {"imperihome", imperihome},
                                                                    {"routes", routes}};
    const char* name = std::getenv("LAMPLIGHTER_FUZZ_TARGET");
    require(name != nullptr && targets.contains(name), "LAMPLIGHTER_FUZZ_TARGET must name a target");
    return targets.at(name);
  }();
  return target(input);
}

}  // namespace

#ifdef LAMPLIGHTER_LIBFUZZER
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  feed({reinterpret_cast<const char*>(data), size});
  return 0;
}
#else
int main(int argc, char** argv) {
  int reached = 0;
  for (int at = 1; at < argc; ++at) {
    fmt::print(stderr, "{}\n", argv[at]);
    reached += feed(lamplighter::test::read_file(argv[at])) ? 1 : 0;
  }
  // A target that takes none of its own seeds would test nothing.
  return reached > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
#endif
