#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return lamplighter::cli::main(argc, argv, lamplighter::adapters::shipped_adapters());
}
