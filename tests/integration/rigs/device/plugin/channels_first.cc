// NCHW convolution and pooling, which CPU kernels refuse. TensorFlow rewrites graphs to that layout
// as soon as the plugin's optimizer is turned off, which is a workaround that tfdoctor tries.

#include <algorithm>
#include <cstring>

#include "kernel.h"

namespace test_gpu {
namespace {

// Moves the second group of `width` entries to the end.
template <typename Iterator>
void MoveChannelsLast(Iterator begin, Iterator end, int width = 1) {
  if (begin != end) std::rotate(begin + width, begin + 2 * width, end);
}

// Keeps the batch axis first, and moves the axes before `pivot` behind the others.
Tensor RotateAxes(const Tensor& from, int pivot) {
  auto sizes = from.shape().dim_sizes();
  int64_t rows = 1, columns = 1;
  for (int axis = 1; axis < from.dims(); ++axis) (axis < pivot ? rows : columns) *= sizes[axis];
  std::rotate(sizes.begin() + 1, sizes.begin() + pivot, sizes.end());
  Tensor to(from.dtype(), tensorflow::TensorShape(sizes));
  const int width = tensorflow::DataTypeSize(from.dtype());
  const char* source = static_cast<const char*>(from.data());
  char* target = static_cast<char*>(to.data());
  for (int64_t example = 0; example < sizes[0]; ++example) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column, source += width) {
        std::memcpy(target + ((example * columns + column) * rows + row) * width, source, width);
      }
    }
  }
  return to;
}

Tensor ShapeWithChannelsLast(const Tensor& shape) {
  Tensor moved(shape.dtype(), shape.shape());
  int32_t* sizes = moved.flat<int32_t>().data();
  MoveChannelsLast(sizes, std::copy_n(shape.flat<int32_t>().data(), shape.NumElements(), sizes));
  return moved;
}

tensorflow::NodeDef NodeWithChannelsLast(tensorflow::NodeDef node) {
  auto& attributes = *node.mutable_attr();
  attributes["data_format"].set_s(attributes["data_format"].s() == "NCHW" ? "NHWC" : "NDHWC");
  for (const std::string name : {"strides", "dilations", "ksize", "explicit_paddings"}) {
    if (!attributes.count(name)) continue;
    auto* values = attributes[name].mutable_list()->mutable_i();
    MoveChannelsLast(values->begin(), values->end(), name == "explicit_paddings" ? 2 : 1);
  }
  return node;
}

class TransposingKernel : public OpKernel {
 public:
  explicit TransposingKernel(OpKernelConstruction* construction)
      : OpKernel(construction), channels_last_(CpuKernel(construction, NodeWithChannelsLast(def()))) {}

  void Compute(OpKernelContext* context) override {
    // Each of these ops has its filter, or the filter's shape, second. A filter has no layout.
    const bool has_filter = type_string().find("Conv") != std::string::npos;
    std::vector<Tensor> inputs;
    for (int i = 0; i < context->num_inputs(); ++i) {
      Tensor& input = inputs.emplace_back(context->input(i));
      if (has_filter && i == 1) continue;
      if (input.dims() >= 4) input = RotateAxes(input, 2);
      if (input.dims() == 1 && input.dtype() == tensorflow::DT_INT32) input = ShapeWithChannelsLast(input);
    }
    const std::vector<Tensor> outputs = RunKernel(channels_last_.get(), context, std::move(inputs));
    if (!context->status().ok()) return;
    const bool gives_filter = type_string().find("BackpropFilter") != std::string::npos;
    context->set_output(0, gives_filter ? outputs[0] : RotateAxes(outputs[0], outputs[0].dims() - 1));
  }

 private:
  const std::unique_ptr<OpKernel> channels_last_;
};

}  // namespace

bool NeedsTransposing(const tensorflow::NodeDef& node) {
  const auto format = node.attr().find("data_format");
  if (format == node.attr().end() || format->second.s().rfind("NC", 0) != 0) return false;
  // The CPU kernels of the other ops with a layout take both.
  return node.attr().count("strides") || node.attr().count("block_size");
}

std::unique_ptr<OpKernel> ChannelsFirstKernel(OpKernelConstruction* construction) {
  return std::make_unique<TransposingKernel>(construction);
}

}  // namespace test_gpu
