"""The ops that the test GPU has kernels for. The plugin and the check of fault specs both read this."""

from __future__ import annotations


def _names(text):
    return frozenset(text.split())


# These take any type that the CPU takes.
MOVING = _names("""
    AssignVariableOp BatchToSpaceND BroadcastTo ConcatV2 DepthToSpace Diag DiagPart DynamicStitch Empty
    ExpandDims Fill GatherNd GatherV2 InvertPermutation MatrixBandPart MatrixDiagPartV3 MatrixDiagV3
    MatrixSetDiagV3 MirrorPad MirrorPadGrad OneHot OnesLike Pack Pad PadV2 ResourceGather ResourceGatherNd
    ResourceScatterUpdate Reshape ReverseSequence ReverseV2 Roll Select SelectV2 Slice Snapshot
    SpaceToBatchND SpaceToDepth Split SplitV Squeeze StridedSlice StridedSliceGrad TensorScatterUpdate Tile
    Transpose Unpack ZerosLike Cast DataFormatDimMap DataFormatVecPermute
    Bitcast StatelessRandomGetAlg StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg
    EmptyTensorList TensorListElementShape TensorListFromTensor TensorListGetItem TensorListLength
    TensorListPopBack TensorListPushBack TensorListReserve TensorListSetItem TensorListStack
""")

# The rest refuse float64 and complex numbers, as Metal does.
ARITHMETIC = _names("""
    Abs Acos Add AddN AddV2 All Any ArgMax ArgMin Asin Atan Atan2 BiasAdd Ceil ClipByValue Cos Cosh Cumprod
    Cumsum Div DivNoNan Equal Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual IsFinite IsInf
    IsNan Less LessEqual Log Log1p LogicalAnd LogicalNot LogicalOr Max Maximum Min Minimum Mul MulNoNan Neg
    NotEqual Pow Range RealDiv Reciprocal ReciprocalGrad Rint Round Rsqrt RsqrtGrad ScatterNd Sign Sin Sinh
    Sqrt SqrtGrad Square SquaredDifference Sub Tan TensorScatterAdd TopKV2 Where Xdivy Xlogy
    BitwiseAnd BitwiseOr BitwiseXor

    Elu EluGrad LeakyRelu LeakyReluGrad LogSoftmax Relu Relu6 Relu6Grad ReluGrad Selu SeluGrad Sigmoid
    SigmoidGrad Softmax SoftmaxCrossEntropyWithLogits Softplus SoftplusGrad Softsign SoftsignGrad
    SparseSoftmaxCrossEntropyWithLogits Tanh TanhGrad

    AvgPool AvgPool3D AvgPool3DGrad AvgPoolGrad MaxPool MaxPool3D MaxPool3DGrad MaxPoolGrad FusedBatchNormV3
    FusedBatchNormGradV3 ResizeBilinear ResizeBilinearGrad ResizeNearestNeighbor ResizeNearestNeighborGrad

    AssignAddVariableOp AssignSubVariableOp ResourceApplyAdaMax ResourceApplyAdadelta ResourceApplyAdagradV2
    ResourceApplyAdam ResourceApplyAdamWithAmsgrad ResourceApplyCenteredRMSProp ResourceApplyGradientDescent
    ResourceApplyKerasMomentum ResourceApplyMomentum ResourceApplyRMSProp ResourceScatterAdd
    ResourceScatterNdAdd ResourceScatterNdUpdate ResourceScatterSub ResourceSparseApplyAdadelta
    ResourceSparseApplyAdagradV2 ResourceSparseApplyCenteredRMSProp ResourceSparseApplyKerasMomentum
    ResourceSparseApplyRMSProp ResourceApplyFtrl ResourceApplyFtrlV2 ResourceSparseApplyFtrl
    ResourceSparseApplyFtrlV2 RngReadAndSkip
""")

# Long sums, whose rounding depends on the order of the terms.
SUMMING = _names("""
    BatchMatMulV2 BatchMatMulV3 BiasAddGrad Conv2D Conv2DBackpropFilter Conv2DBackpropInput Conv3D
    Conv3DBackpropFilterV2 Conv3DBackpropInputV2 DepthwiseConv2dNative DepthwiseConv2dNativeBackpropFilter
    DepthwiseConv2dNativeBackpropInput Einsum L2Loss MatMul Mean Prod Sum UnsortedSegmentSum
""")

RANDOM = _names("""
    RandomStandardNormal RandomUniform RandomUniformInt StatelessRandomNormalV2 StatelessRandomUniformIntV2
    StatelessRandomUniformV2 StatelessTruncatedNormalV2 TruncatedNormal
""")

# No CPU kernel exists, so the plugin has its own.
RECURRENT = _names("CudnnRNN CudnnRNNBackprop CudnnRNNBackpropV3 CudnnRNNV3")

# Metal has none of these, so they are on the GPU only under the `extra:OP` switch.
EXTRA = _names("""
    Cholesky FFT FFT2D IFFT IRFFT MatrixInverse MatrixSolve MatrixTriangularSolve Qr RFFT SelfAdjointEigV2 Svd
""")

DEFAULT = MOVING | ARITHMETIC | SUMMING | RANDOM | RECURRENT

# TensorFlow has a kernel of its own for these on any device, so they cannot go missing.
BUILT_IN = _names(
    "AssignAddVariableOp AssignSubVariableOp AssignVariableOp ExpandDims Range Reshape Squeeze"
) | {op for op in MOVING if "TensorList" in op}


def as_macros():
    """Each group as a C++ macro that holds a list of strings."""
    groups = {
        "DEFAULT": DEFAULT,
        "MOVING": MOVING,
        "SUMMING": SUMMING,
        "RANDOM": RANDOM,
        "RECURRENT": RECURRENT,
        "EXTRA": EXTRA,
    }
    quoted = {group: ", ".join(f'"{name}"' for name in sorted(names)) for group, names in groups.items()}
    return "".join(f"#define {group}_OPS {{{names}}}\n" for group, names in quoted.items())
