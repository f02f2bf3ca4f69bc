#include "folder_adapter.hpp"

#include <filesystem>
#include <fstream>

#include "adapters/kit/values.hpp"
#include "net/loop.hpp"

namespace {

using namespace lamplighter;
using adapters::Value;
using engine::Reading;

class FolderAdapter final : public adapters::Adapter {
 public:
  FolderAdapter(const config::Adapter& settings, adapters::Port& port, net::Loop& loop)
      : name_{settings.name}, folder_{adapters::text_of(settings.settings["path"])}, port_{port}, timer_{loop} {}

  void attach() override {
    read_all();
    port_.submit(engine::input::Link{.adapter = name_, .up = true});
  }

  void command(const std::string& id, const Value& setting) override {
    std::ofstream{folder_ / id} << expr::to_number(setting["state"]) << '\n';
    port_.submit(engine::input::Report{{read(id)}});
  }

  void send(const engine::Outgoing& /*outgoing*/, OnSent done) override { done({}, "a folder has no services"); }

 private:
  /// A file that cannot be read makes its device unknown, not zero.
  [[nodiscard]] Reading read(const std::string& id) const {
    double number = 0;
    const bool is_read = static_cast<bool>(std::ifstream{folder_ / id} >> number);
    return {name_ + '>' + id, Reading::Kind::sync, is_read ? Value{number} : Value::unknown()};
  }

  void read_all() {
    engine::input::Report report;
    for (const config::Entity& device : port_.engine().house().entities) {
      if (device.id.starts_with(name_ + '>')) report.readings.push_back(read(std::string{device.native_id()}));
    }
    timer_.start(std::chrono::seconds{1}, [this] { read_all(); });
    port_.submit(std::move(report));
  }

  std::string name_;
  std::filesystem::path folder_;
  adapters::Port& port_;
  net::Timer timer_;
};

}  // namespace

adapters::AdapterType folder_type() {
  return {{.type = "folder", .keys = {{"path", config::Is::text, "The folder of the devices' files.", {}, true}}},
          [](const config::Adapter& settings, adapters::Port& port, net::Loop& loop) {
            return std::make_unique<FolderAdapter>(settings, port, loop);
          }};
}
