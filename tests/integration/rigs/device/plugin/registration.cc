// Tells TensorFlow which ops and types the GPU takes.

#include "kernel.h"
#include "tensorflow/core/framework/kernel_def.pb.h"

namespace test_gpu {
namespace {

using tensorflow::KernelDef;

bool HasKernel(const std::string& op) {
  return (kDefaultOps.count(op) || SwitchedOn("extra", op)) && !SwitchedOn("missing", op);
}

bool MetalComputesIn(int type) {
  return type != tensorflow::DT_DOUBLE && type != tensorflow::DT_COMPLEX64 &&
         type != tensorflow::DT_COMPLEX128;
}

// Narrows a CPU kernel's types to the GPU's. False if none is left.
bool NarrowTypes(KernelDef* kernel) {
  const bool takes_any_number = kMovingOps.count(kernel->op()) || kExtraOps.count(kernel->op());
  for (auto& constraint : *kernel->mutable_constraint()) {
    auto* allowed = constraint.mutable_allowed_values()->mutable_list();
    const std::vector<int> types(allowed->type().begin(), allowed->type().end());
    allowed->clear_type();
    for (int type : types) {
      if (type != tensorflow::DT_STRING && (takes_any_number || MetalComputesIn(type))) {
        allowed->add_type(static_cast<tensorflow::DataType>(type));
      }
    }
    if (!types.empty() && allowed->type().empty()) return false;
  }
  return true;
}

KernelDef FloatKernel(const std::string& op) {
  KernelDef kernel;
  kernel.set_op(op);
  auto* constraint = kernel.add_constraint();
  constraint->set_name("T");
  constraint->mutable_allowed_values()->mutable_list()->add_type(tensorflow::DT_FLOAT);
  constraint->mutable_allowed_values()->mutable_list()->add_type(tensorflow::DT_HALF);
  return kernel;
}

void RegisterForGpu(KernelDef kernel) {
  kernel.set_device_type("GPU");
  // tensorflow-cpu has a few GPU kernels of its own, and a tie is an error.
  kernel.set_priority(kernel.priority() + 1);
  tensorflow::kernel_factory::OpKernelRegistrar(
      new KernelDef(kernel), "DeviceKernel",
      [](OpKernelConstruction* construction) -> OpKernel* { return new DeviceKernel(construction); });
}

}  // namespace
}  // namespace test_gpu

extern "C" void TF_InitKernel() {
  using namespace test_gpu;
  const tensorflow::KernelList cpu_kernels =
      tensorflow::GetFilteredRegisteredKernels([](const KernelDef& kernel) {
        // The CPU's kernel for the fused batch norm is only a placeholder for oneDNN's.
        return kernel.device_type() == "CPU" && kernel.label().empty() &&
               kernel.op() != "_FusedBatchNormEx" && HasKernel(UnfusedOp(kernel.op()));
      });
  for (KernelDef kernel : cpu_kernels.kernel()) {
    if (NarrowTypes(&kernel)) RegisterForGpu(kernel);
  }
  for (const std::string& op : kRecurrentOps) {
    if (HasKernel(op)) RegisterForGpu(FloatKernel(op));
  }
  RegisterForGpu(FloatKernel("_FusedBatchNormEx"));
}
