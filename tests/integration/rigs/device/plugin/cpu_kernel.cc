// Borrows TensorFlow's own CPU kernels, which can work on the device's memory because it is the host's.

#include "kernel.h"

namespace test_gpu {

std::unique_ptr<OpKernel> CpuKernel(OpKernelConstruction* construction, const tensorflow::NodeDef& node) {
  absl::Status status;
  auto kernel = tensorflow::CreateOpKernel(tensorflow::DeviceType("CPU"), construction->device(),
                                           construction->device()->GetAllocator({}), node,
                                           construction->graph_def_version(), &status);
  if (!status.ok()) construction->SetStatus(status);
  return kernel;
}

std::vector<Tensor> RunKernel(OpKernel* kernel, OpKernelContext* caller, std::vector<Tensor> inputs) {
  std::vector<tensorflow::TensorValue> values;
  for (Tensor& input : inputs) values.emplace_back(&input);
  const std::vector<tensorflow::AllocatorAttributes> attributes(kernel->num_outputs());
  OpKernelContext::Params params;
  params.device = caller->device();
  params.op_kernel = kernel;
  params.resource_manager = caller->resource_manager();
  params.inputs = values;
  params.output_attr_array = attributes.data();
  OpKernelContext context(&params);
  kernel->Compute(&context);
  if (!context.status().ok()) {
    caller->SetStatus(context.status());
    return {};
  }
  std::vector<Tensor> outputs;
  for (int i = 0; i < kernel->num_outputs(); ++i) outputs.push_back(*context.mutable_output(i));
  return outputs;
}

}  // namespace test_gpu
