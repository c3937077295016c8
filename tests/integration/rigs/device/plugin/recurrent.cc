#include "recurrent.h"

#include <cmath>

namespace test_gpu {
namespace {

float Sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

// One unit's entries, one for each gate, in an example's row of gate values.
template <typename Float>
struct GateValues {
  Float* first;
  Eigen::Index units;
  Float& operator[](int gate) const { return first[gate * units]; }
};

template <typename Values>
auto GatesOf(Values& values, int example, int unit, Eigen::Index units) {
  auto* first = &values(example, unit);
  return GateValues<std::remove_pointer_t<decltype(first)>>{first, units};
}

struct LstmUnit {
  template <typename Gates>
  LstmUnit(Gates x, Gates h, float old_cell)
      : write(Sigmoid(x[0] + h[0])),
        keep(Sigmoid(x[1] + h[1])),
        candidate(std::tanh(x[2] + h[2])),
        show(Sigmoid(x[3] + h[3])),
        old_cell(old_cell),
        cell(keep * old_cell + write * candidate) {}

  float Hidden() const { return show * std::tanh(cell); }

  // Turns the gradients of the new state into those of the old one, apart from its path through the gates.
  void Backward(float& d_hidden, float& d_cell, GateValues<float> d_x, GateValues<float> d_h) const {
    const float squashed = std::tanh(cell);
    d_cell += d_hidden * show * (1 - squashed * squashed);
    d_x[0] = d_h[0] = d_cell * candidate * write * (1 - write);
    d_x[1] = d_h[1] = d_cell * old_cell * keep * (1 - keep);
    d_x[2] = d_h[2] = d_cell * write * (1 - candidate * candidate);
    d_x[3] = d_h[3] = d_hidden * squashed * show * (1 - show);
    d_cell *= keep;
    d_hidden = 0;
  }

  const float write, keep, candidate, show, old_cell, cell;
};

// cuDNN has the first two gates the other way round, but Keras swaps them only in a CUDA build.
struct GruUnit {
  template <typename Gates>
  GruUnit(Gates x, Gates h, float old_hidden)
      : keep(Sigmoid(x[0] + h[0])),
        reset(Sigmoid(x[1] + h[1])),
        recalled(h[2]),
        candidate(std::tanh(x[2] + reset * recalled)),
        old_hidden(old_hidden) {}

  float Hidden() const { return keep * old_hidden + (1 - keep) * candidate; }

  void Backward(float& d_hidden, GateValues<float> d_x, GateValues<float> d_h) const {
    d_x[2] = d_hidden * (1 - keep) * (1 - candidate * candidate);
    d_h[2] = d_x[2] * reset;
    d_x[0] = d_h[0] = d_hidden * (old_hidden - candidate) * keep * (1 - keep);
    d_x[1] = d_h[1] = d_x[2] * recalled * reset * (1 - reset);
    d_hidden *= keep;
  }

  const float keep, reset, recalled, candidate, old_hidden;
};

// Every product goes through here, since each form of Eigen's takes seconds to compile.
Matrix Product(const Matrix& left, const Matrix& right) { return left * right; }

Matrix Affine(const Matrix& rows, const Matrix& weights, const Matrix& bias) {
  Matrix result = Product(rows, weights);
  result.rowwise() += bias.row(0);
  return result;
}

Matrix ZerosLike(const Matrix& matrix) { return Matrix::Zero(matrix.rows(), matrix.cols()); }

}  // namespace

RecurrentLayer::RecurrentLayer(bool is_lstm, Weights weights, Sequence inputs, State initial,
                               std::vector<int> lengths)
    : is_lstm_(is_lstm),
      weights_(std::move(weights)),
      inputs_(std::move(inputs)),
      lengths_(std::move(lengths)),
      states_{std::move(initial)} {
  const Matrix input_weights = weights_.input.transpose(), hidden_weights = weights_.hidden.transpose();
  const Eigen::Index units = weights_.hidden.cols();
  for (int step = 0; step < inputs_.size(); ++step) {
    State state = states_.back();
    const Matrix& from_input =
        from_input_.emplace_back(Affine(inputs_[step], input_weights, weights_.input_bias));
    const Matrix& from_hidden =
        from_hidden_.emplace_back(Affine(state.hidden, hidden_weights, weights_.hidden_bias));
    Matrix& output = outputs_.emplace_back(ZerosLike(state.hidden));
    for (int example = 0; example < lengths_.size(); ++example) {
      if (step >= lengths_[example]) continue;
      for (int unit = 0; unit < units; ++unit) {
        const auto x = GatesOf(from_input, example, unit, units),
                   h = GatesOf(from_hidden, example, unit, units);
        float& hidden = state.hidden(example, unit);
        if (is_lstm_) {
          const LstmUnit lstm(x, h, state.cell(example, unit));
          state.cell(example, unit) = lstm.cell;
          hidden = lstm.Hidden();
        } else {
          hidden = GruUnit(x, h, hidden).Hidden();
        }
        output(example, unit) = hidden;
      }
    }
    states_.push_back(std::move(state));
  }
}

RecurrentLayer::Gradients RecurrentLayer::Backward(const Sequence& d_outputs, State d_state) const {
  const Eigen::Index units = weights_.hidden.cols();
  Sequence d_inputs(inputs_.size());
  Weights d_weights{ZerosLike(weights_.input), ZerosLike(weights_.hidden), ZerosLike(weights_.input_bias),
                    ZerosLike(weights_.hidden_bias)};
  for (int step = inputs_.size() - 1; step >= 0; --step) {
    const State& before = states_[step];
    Matrix d_from_input = ZerosLike(from_input_[step]), d_from_hidden = d_from_input;
    for (int example = 0; example < lengths_.size(); ++example) {
      if (step >= lengths_[example]) continue;
      for (int unit = 0; unit < units; ++unit) {
        const auto gates = [&](auto& values) { return GatesOf(values, example, unit, units); };
        const auto x = gates(from_input_[step]), h = gates(from_hidden_[step]);
        float& d_hidden = d_state.hidden(example, unit);
        d_hidden += d_outputs[step](example, unit);
        if (is_lstm_) {
          LstmUnit(x, h, before.cell(example, unit))
              .Backward(d_hidden, d_state.cell(example, unit), gates(d_from_input), gates(d_from_hidden));
        } else {
          GruUnit(x, h, before.hidden(example, unit))
              .Backward(d_hidden, gates(d_from_input), gates(d_from_hidden));
        }
      }
    }
    d_inputs[step] = Product(d_from_input, weights_.input);
    d_state.hidden += Product(d_from_hidden, weights_.hidden);
    d_weights.input += Product(d_from_input.transpose(), inputs_[step]);
    d_weights.hidden += Product(d_from_hidden.transpose(), before.hidden);
    d_weights.input_bias += d_from_input.colwise().sum();
    d_weights.hidden_bias += d_from_hidden.colwise().sum();
  }
  return {std::move(d_inputs), std::move(d_state), std::move(d_weights)};
}

}  // namespace test_gpu
