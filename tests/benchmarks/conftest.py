import json

import pytest
import torch

from tests.benchmarks.world import make_world, write_albert, write_resnet

torch.set_num_threads(1)  # The models are tiny, and the tests run side by side.


@pytest.fixture
def world():
    return make_world().write()


@pytest.fixture(scope="session")
def albert(tmp_path_factory):
    return write_albert(tmp_path_factory.mktemp("tiny-albert"))


@pytest.fixture
def bench(cli):
    """Run a `bench` command on the world's files. Gives its JSON or, if it `fails`, its error."""

    def run(command, *arguments, fails=False):
        usual = {"--features": "features.npz", "--encoder": "glove.txt", "--model": "ridge"}
        if "grounded" in arguments:
            del usual["--encoder"]
        if "clip" in arguments and "--save" in arguments:
            del usual["--features"]
        added = [word for pair in usual.items() if pair[0] not in arguments for word in pair]
        result = cli("bench", command, *added, *arguments, "--offline", "--json", code=int(fails))
        return result.stderr.splitlines()[-1] if fails else json.loads(result.stdout)

    return run


@pytest.fixture
def backbone():
    return write_resnet("resnet")
