// Keras emits CudnnRNN ops for LSTM and GRU whenever it sees a GPU, and they have no CPU kernel to borrow.

#include "kernel.h"
#include "recurrent.h"

namespace test_gpu {
namespace {

using Floats = std::vector<float>;

const Tensor& Input(OpKernelContext* context, const char* name) {
  const Tensor* tensor;
  TF_CHECK_OK(context->input(name, &tensor));
  return *tensor;
}

Floats Read(const Tensor& tensor) {
  const auto widened = [&](auto* data) { return Floats(data, data + tensor.NumElements()); };
  return tensor.dtype() == tensorflow::DT_HALF ? widened(static_cast<Eigen::half*>(tensor.data()))
                                               : widened(static_cast<float*>(tensor.data()));
}

// Fills a new output with the parts, one after the other.
void Write(OpKernelContext* context, int index, const tensorflow::TensorShape& shape, const Sequence& parts) {
  Tensor* output;
  OP_REQUIRES_OK(context, context->allocate_output(index, shape, &output));
  const auto fill = [&](auto* data) {
    using T = std::remove_pointer_t<decltype(data)>;
    for (const Matrix& part : parts) {
      data = std::transform(part.data(), part.data() + part.size(), data, [](float x) { return T(x); });
    }
  };
  output->dtype() == tensorflow::DT_HALF ? fill(static_cast<Eigen::half*>(output->data()))
                                         : fill(static_cast<float*>(output->data()));
}

Sequence Cut(const float* data, int64_t count, int64_t rows, int64_t columns) {
  Sequence parts;
  for (int64_t i = 0; i < count; ++i) {
    parts.emplace_back(Eigen::Map<const Matrix>(data + i * rows * columns, rows, columns));
  }
  return parts;
}

// Between a matrix for each example and a matrix for each step, either way.
Sequence Regroup(const Sequence& parts) {
  Sequence regrouped(parts[0].rows(), Matrix(parts.size(), parts[0].cols()));
  for (int part = 0; part < parts.size(); ++part) {
    for (int row = 0; row < regrouped.size(); ++row) regrouped[row].row(part) = parts[part].row(row);
  }
  return regrouped;
}

class CudnnRnnKernel : public OpKernel {
 public:
  explicit CudnnRnnKernel(OpKernelConstruction* construction) : OpKernel(construction) {
    const auto& attributes = def().attr();
    const std::string& mode = attributes.at("rnn_mode").s();
    OP_REQUIRES(construction,
                (mode == "lstm" || mode == "gru") && attributes.at("direction").s() == "unidirectional",
                absl::UnimplementedError("The test GPU has only one-way LSTM and GRU layers"));
    is_lstm_ = mode == "lstm";
    is_v3_ = attributes.count("time_major");
    time_major_ = !is_v3_ || attributes.at("time_major").b();
    is_backward_ = type_string().find("Backprop") != std::string::npos;
  }

  void Compute(OpKernelContext* context) override {
    const Tensor &input = Input(context, "input"), &hidden = Input(context, "input_h");
    OP_REQUIRES(context, input.dims() == 3 && hidden.dims() == 3 && input.NumElements() > 0,
                absl::InvalidArgumentError("RNN input and state must be 3-dimensional, and not empty"));
    const int64_t features = input.dim_size(2), units = hidden.dim_size(2),
                  gates = (is_lstm_ ? 4 : 3) * units;
    const Floats params = Read(Input(context, "params"));
    OP_REQUIRES(context, params.size() == gates * (features + units + 2),
                absl::InvalidArgumentError("RNN params must be those of one layer"));
    const Sequence biases = Cut(&params[gates * (features + units)], 2, 1, gates);
    const Weights weights{Cut(&params[0], 1, gates, features)[0],
                          Cut(&params[gates * features], 1, gates, units)[0], biases[0], biases[1]};
    // The backward op runs the forward pass again, so nothing has to travel in the reserve space.
    const RecurrentLayer layer(is_lstm_, weights, ReadSequence(input),
                               ReadState(context, "input_h", "input_c"), Lengths(context));
    is_backward_ ? WriteGradients(context, layer) : WriteOutputs(context, layer);
  }

 private:
  Sequence ReadSequence(const Tensor& tensor) const {
    return InOtherOrder(Cut(Read(tensor).data(), tensor.dim_size(0), tensor.dim_size(1), tensor.dim_size(2)));
  }

  // Between the op's order and the layer's, either way.
  Sequence InOtherOrder(const Sequence& parts) const { return time_major_ ? parts : Regroup(parts); }

  static State ReadState(OpKernelContext* context, const char* hidden, const char* cell) {
    const auto read = [&](const char* name) {
      const Tensor& tensor = Input(context, name);
      const int64_t columns =
          tensor.dims() ? tensor.dim_size(tensor.dims() - 1) : 1;  // a GRU's cell is a scalar
      return Cut(Read(tensor).data(), 1, tensor.NumElements() / columns, columns)[0];
    };
    return {read(hidden), read(cell)};
  }

  std::vector<int> Lengths(OpKernelContext* context) const {
    const Tensor& input = Input(context, "input");
    if (!is_v3_) return std::vector<int>(input.dim_size(1), input.dim_size(0));
    const auto lengths = Input(context, "sequence_lengths").flat<int32_t>();
    return {lengths.data(), lengths.data() + lengths.size()};
  }

  void WriteOutputs(OpKernelContext* context, const RecurrentLayer& layer) const {
    tensorflow::TensorShape shape = Input(context, "input").shape();
    shape.set_dim(2, layer.final_state().hidden.cols());
    Write(context, 0, shape, InOtherOrder(layer.outputs()));
    WriteState(context, layer.final_state());
    for (int reserve = 3; reserve < num_outputs(); ++reserve) Write(context, reserve, {0}, {});
  }

  void WriteGradients(OpKernelContext* context, const RecurrentLayer& layer) const {
    const auto [inputs, initial, weights] =
        layer.Backward(ReadSequence(Input(context, "output_backprop")),
                       ReadState(context, "output_h_backprop", "output_c_backprop"));
    Write(context, 0, Input(context, "input").shape(), InOtherOrder(inputs));
    WriteState(context, initial);
    Write(context, 3, Input(context, "params").shape(),
          {weights.input, weights.hidden, weights.input_bias, weights.hidden_bias});
  }

  static void WriteState(OpKernelContext* context, const State& state) {
    Write(context, 1, Input(context, "input_h").shape(), {state.hidden});
    Write(context, 2, Input(context, "input_c").shape(), {state.cell});
  }

  bool is_lstm_, is_v3_, time_major_, is_backward_;
};

}  // namespace

std::unique_ptr<OpKernel> RecurrentKernel(OpKernelConstruction* construction) {
  return std::make_unique<CudnnRnnKernel>(construction);
}

}  // namespace test_gpu
