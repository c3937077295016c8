// One LSTM or GRU layer, with its weights as Keras hands them to the CudnnRNN ops.
#pragma once

#include <vector>

#include "Eigen/Core"

namespace test_gpu {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Sequence = std::vector<Matrix>;  // for each time step, a row for each example

struct State {
  Matrix hidden, cell;  // a GRU leaves `cell` as it is
};

struct Weights {
  Matrix input, hidden;            // a row for each unit of each gate
  Matrix input_bias, hidden_bias;  // one row
};

class RecurrentLayer {
 public:
  struct Gradients {
    Sequence inputs;
    State initial;
    Weights weights;
  };

  // Runs the forward pass. Past its length, an example keeps its state and gives zeros.
  RecurrentLayer(bool is_lstm, Weights weights, Sequence inputs, State initial, std::vector<int> lengths);

  const Sequence& outputs() const { return outputs_; }
  const State& final_state() const { return states_.back(); }
  Gradients Backward(const Sequence& d_outputs, State d_state) const;

 private:
  const bool is_lstm_;
  const Weights weights_;
  const Sequence inputs_;
  const std::vector<int> lengths_;
  std::vector<State> states_;  // before each step, and after the last
  Sequence from_input_, from_hidden_, outputs_;
};

}  // namespace test_gpu
