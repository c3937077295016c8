// Batch norm + optional Add + Relu as one op. TensorFlow's own remapper makes it from Keras 2's inference
// graphs once the plugin's optimizer is turned off, and it has no CPU kernel to borrow.

#include <algorithm>

#include "kernel.h"

namespace test_gpu {
namespace {

constexpr int kBatchNormInputs = 5;

tensorflow::NodeDef PlainBatchNorm(tensorflow::NodeDef node) {
  node.set_op("FusedBatchNormV3");
  node.mutable_attr()->erase("activation_mode");
  node.mutable_attr()->erase("num_side_inputs");
  node.mutable_input()->DeleteSubrange(kBatchNormInputs, node.input_size() - kBatchNormInputs);
  return node;
}

template <typename T>
void AddAndRectify(T* values, const T* side_input, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    values[i] = std::max(values[i] + (side_input ? side_input[i] : T(0)), T(0));
}

class BatchNormReluKernel : public OpKernel {
 public:
  explicit BatchNormReluKernel(OpKernelConstruction* construction)
      : OpKernel(construction), batch_norm_(CpuKernel(construction, PlainBatchNorm(def()))) {}

  void Compute(OpKernelContext* context) override {
    std::vector<Tensor> inputs;
    for (int i = 0; i < kBatchNormInputs; ++i) inputs.push_back(context->input(i));
    const std::vector<Tensor> outputs = RunKernel(batch_norm_.get(), context, std::move(inputs));
    if (!context->status().ok()) return;
    void* side_input = num_inputs() > kBatchNormInputs ? context->input(kBatchNormInputs).data() : nullptr;
    const auto finish = [&](auto* values) {
      AddAndRectify(values, static_cast<decltype(values)>(side_input), outputs[0].NumElements());
    };
    outputs[0].dtype() == tensorflow::DT_HALF ? finish(static_cast<Eigen::half*>(outputs[0].data()))
                                              : finish(static_cast<float*>(outputs[0].data()));
    for (int i = 0; i < outputs.size(); ++i) context->set_output(i, outputs[i]);
  }

 private:
  const std::unique_ptr<OpKernel> batch_norm_;
};

}  // namespace

std::unique_ptr<OpKernel> FusedBatchNormKernel(OpKernelConstruction* construction) {
  return std::make_unique<BatchNormReluKernel>(construction);
}

}  // namespace test_gpu
