"""CMT (cross-modal transfer), as Xian et al. (2018) define it.

A network with one tanh layer maps an image to its class's text vector. The class whose text is
nearest to that output wins.
"""

from pydantic import PositiveFloat
from torch import Tensor, nn

from imagenet_wiki.benchmarks.models.base import Epochs, Model, Scorer, Task, Width, log_uniform
from imagenet_wiki.benchmarks.models.layers import fixed_linear
from imagenet_wiki.benchmarks.models.training import DescentSettings, Trainer


class CmtSettings(DescentSettings):
    """The defaults are the best of 16 trials on one fold of ILSVRC's training classes."""

    epochs: Epochs = 14
    rate: PositiveFloat = 1.1e-4
    hidden: Width = 460  # the width of the tanh layer


def prepare(task: Task, settings: CmtSettings) -> tuple[nn.Sequential, Trainer]:
    """Return the untrained network, and the Trainer that will minimise its squared error."""
    network = nn.Sequential(
        nn.Linear(task.images.shape[1], settings.hidden),
        nn.Tanh(),
        nn.Linear(settings.hidden, task.texts.shape[1]),
    )

    def batch_loss(rows: Tensor) -> Tensor:
        errors = network(task.images[rows]) - task.texts[task.labels[rows]]
        return errors.square().sum(1).mean()

    return network, settings.make_trainer(batch_loss, network, task)


def fit(task: Task, settings: CmtSettings) -> Scorer:
    """Train the network, and return it with a last layer that scores the candidate classes."""
    network, trainer = prepare(task, settings)
    trainer.run("Training CMT", settings.epochs)
    texts = task.texts[task.candidates]
    # -‖y - t‖² is 2y·t - ‖t‖² - ‖y‖². The last term is the same for every class, and is left out.
    return network.append(fixed_linear(2 * texts, -texts.square().sum(1)))


_SEARCH = log_uniform(hidden=(32, 1024), rate=(1e-4, 1e-2), epochs=(2, 50))
CMT = Model(fit, CmtSettings, _SEARCH, title="CMT")
