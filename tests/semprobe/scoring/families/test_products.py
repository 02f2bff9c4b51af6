"""Each matrix product, and the choice among them."""

import gc
import time

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from semprobe.scoring.families import products


@pytest.mark.parametrize("product", products.products_here())
@settings(max_examples=20)
@given(
    counts=st.lists(st.integers(1, 1100), min_size=1, max_size=3),
    shape=st.tuples(st.integers(1, 400), st.integers(1, 400)),
    transposed=st.booleans(),
    with_bias=st.booleans(),
)
def test_one_layer_is_right_for_any_number_of_rows(product, counts, shape, transposed, with_bias):
    torch.manual_seed(0)
    matrix, bias = torch.randn(shape), torch.randn(shape[1]) if with_bias else None
    weights = matrix if transposed else matrix.T.contiguous()
    for count in counts:
        rows = torch.randn(count, shape[0])
        expected = rows.double() @ matrix.double() + (bias if with_bias else 0)
        assert torch.allclose(
            product(rows, weights, bias, transposed).double(), expected, atol=1e-3
        )


def test_the_fastest_product_that_is_right_is_chosen(monkeypatch):
    clock = [0.0]

    def taking(seconds, error=0):
        def product(*layer):
            clock[0] += seconds
            return products.by_torch(*layer) + error

        return product

    slow, quick, wrong = taking(3), taking(2), taking(1, error=0.01)
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(products, "products_here", lambda: [slow, quick, wrong])
    assert products._fastest.__wrapped__() is quick


@pytest.mark.skipif(products.by_packed not in products.products_here(), reason="torch has no MKL")
def test_copies_of_weights_are_limited_and_freed_with_them(monkeypatch):
    monkeypatch.setattr(products, "_packed", type(products._packed)())
    monkeypatch.setattr(products, "_MOST_PACKED_BYTES", 100)
    layers = [torch.eye(8), 2 * torch.eye(8)]
    found = [products.by_packed(torch.ones(3, 8), each, None, False).mean() for each in layers]
    assert (found, len(products._packed)) == ([1, 2], 1)
    layers.clear()
    gc.collect()
    assert len(products._packed) == 0
