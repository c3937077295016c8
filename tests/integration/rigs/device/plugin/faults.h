// The faults that the test switched on. fault_specs.py has checked their form.
#pragma once

#include <string>
#include <vector>

namespace test_gpu {

// One line of TEST_GPU_FAULTS: KIND[:OP[@NODE][:ARGUMENT]].
struct Fault {
  std::string kind, op, node, argument;
};

bool SwitchedOn(const std::string& kind, const std::string& op = "");
std::vector<Fault> FaultsOf(const std::string& op, const std::string& node_name = "");

// Carries out a fault that hits the whole process, such as a crash or a leak. Ignores any other.
void HarmProcess(const Fault& fault);

void StartTfliteSlowdown();

}  // namespace test_gpu
