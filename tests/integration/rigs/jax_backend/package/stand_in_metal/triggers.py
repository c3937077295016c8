"""The names by which a fault can pick the operation that is being lowered."""


def names_of(op, ctx, params):
    names = {"any", op, *(str(getattr(aval, "dtype", "")) for aval in (*ctx.avals_in, *ctx.avals_out))}
    if op.startswith("scatter"):
        names.add("scatter")
        if params["dimension_numbers"].update_window_dims:
            names.add("scatter-window")  # of slices, as in x.at[:, i], and not of single elements
    elif op == "conv_general_dilated" and max(params["lhs_dilation"]) > 1:
        names.add("conv-transpose")
    elif op == "dot_general":
        (contracted, _), _ = params["dimension_numbers"]
        names.update(["matmul", "einsum"] if len(contracted) > 1 else ["matmul"])
    return names
