// The whole program, with every command and the dashboard, and one more type of adapter.

#include "cli/commands.hpp"
#include "folder_adapter.hpp"

int main(int argc, char** argv) {
  std::vector<lamplighter::adapters::AdapterType> types = lamplighter::adapters::shipped_adapters();
  types.push_back(folder_type());
  return lamplighter::cli::main(argc, argv, std::move(types), SHARE_DIR);
}
