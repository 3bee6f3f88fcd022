import os

import pytest
from libraries import EVERY_LIBRARY, Library

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX shares the GPU here.


@pytest.fixture(params=EVERY_LIBRARY, ids=str)
def library(request: pytest.FixtureRequest) -> Library:
    request.param.load()
    return request.param


@pytest.fixture(params=["cpu", "cuda"])
def torch_device(request: pytest.FixtureRequest) -> str:
    Library("torch", request.param).load()
    return request.param
