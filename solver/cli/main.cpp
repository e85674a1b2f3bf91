#include "solver/cli/program.hpp"

int main(int argc, char** argv) { return vlasta::run_program(argc, argv); }
