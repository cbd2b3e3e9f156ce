"""CADA-VAE: one variational autoencoder for images and one for class texts, in one latent space.

Once the two are trained, latents are sampled for each candidate class, from its text if it is
unseen. A linear classifier is trained on those, and then classifies the latent mean of an image.
"""

from itertools import pairwise
from typing import Any

import torch
from optuna import Trial
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from imagenet_wiki.benchmarks.models.base import (
    PAPER_SIZES,
    Epochs,
    Model,
    Scorer,
    Task,
    TextSettings,
    Width,
)
from imagenet_wiki.benchmarks.models.layers import fixed_linear
from imagenet_wiki.benchmarks.models.training import Trainer, fit_classifier

# When each loss weight rises from 0 to its full value, in percent of the epochs. This is the
# paper's schedule.
_BETA_WARM_UP_PERCENT = (0, 93)
_GAMMA_WARM_UP_PERCENT = (21, 75)
_DELTA_WARM_UP_PERCENT = (6, 22)
# The gain of Xavier's initialisation. Below 1, the layers start with smaller weights.
_INITIAL_GAIN = 0.5
# In Bujwid and Sullivan's search, this share of the trials has β fixed at 1, with no warm-up.
_FIXED_BETA_SHARE = 0.3


class CadaSettings(TextSettings):
    """CADA-VAE's settings. docs/models.md sets the defaults beside the paper's."""

    latent: Width = 64  # the dimensions of the shared space
    # The widths of the hidden layers of each of the four networks.
    image_encoder: list[Width] = Field([512])
    image_decoder: list[Width] = Field([])
    class_encoder: list[Width] = Field([])
    class_decoder: list[Width] = Field([])
    beta: NonNegativeFloat = 0.5  # β, the weight of the KL divergence
    beta_warm_up: bool = True
    gamma: NonNegativeFloat = 1.0  # γ, the weight of decoding each side from the other's latents
    delta: NonNegativeFloat = 4.0  # δ, the weight of the distance between the two sides' latents
    # The scaled inputs are multiplied by these. At unit length there is so little to reconstruct
    # that the KL term wins, and the latents say nothing.
    image_gain: PositiveFloat = 20.0
    text_gain: PositiveFloat = 7.0
    epochs: Epochs = 30
    batch: PositiveInt = 128
    rate: PositiveFloat = 5e-4  # Adam's learning rate
    samples: Width = 200  # latents for each class, to train the classifier on
    classifier_epochs: Epochs = 5
    classifier_batch: PositiveInt = 512
    classifier_rate: PositiveFloat = 1e-2


# `--preset paper`, after Bujwid and Sullivan.
PAPER = {
    "image_scaling": "raw",
    "text_scaling": "raw",
    "latent": 128,
    "image_encoder": [1560, 1560],
    "image_decoder": [1660],
    "class_encoder": [1450, 660],
    "class_decoder": [460, 660],
    "beta": 1.0,
    "beta_warm_up": False,
    "gamma": 2.37,
    "delta": 8.13,
    "image_gain": 1.0,
    "text_gain": 1.0,
    "epochs": 100,
    "batch": 128,
    "rate": 1.5e-4,
    "samples": 200,
    "classifier_epochs": 20,
    "classifier_batch": 32,
    "classifier_rate": 1e-3,
}


def _perceptron(*widths: int) -> nn.Sequential:
    """Build linear layers of these widths, from the input to the output, with ReLUs between."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layer = nn.Linear(inputs, outputs)
        nn.init.xavier_uniform_(layer.weight, gain=_INITIAL_GAIN)
        nn.init.zeros_(layer.bias)
        layers += [layer, nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class Vae(nn.Module):
    """The autoencoder of one side: images, or texts."""

    def __init__(
        self, dimensions: int, encoder: list[int], latent: int, decoder: list[int], gain: float
    ) -> None:
        """Build it. `encoder` and `decoder` are hidden widths, and `gain` multiplies the inputs."""
        super().__init__()
        self.encoder = _perceptron(dimensions, *encoder, 2 * latent)
        self.decoder = _perceptron(latent, *decoder, dimensions)
        self.gain = gain

    def encode(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Return the mean and the log of the variance of each input's latent distribution."""
        mean, log_variance = self.encoder(inputs * self.gain).chunk(2, dim=1)
        return mean, log_variance

    def mean_encoder(self) -> nn.Sequential:
        """Return plain layers, which can be saved, that give only the latent mean of an input."""
        layers: list[Any] = list(self.encoder)
        # The gain goes into the first layer, and the last keeps only its first half of outputs.
        layers[0] = fixed_linear(layers[0].weight * self.gain, layers[0].bias)
        layers[-1] = fixed_linear(layers[-1].weight.chunk(2)[0], layers[-1].bias.chunk(2)[0])
        return nn.Sequential(*layers)

    def reconstruction_errors(self, latents: Tensor, inputs: Tensor) -> Tensor:
        """Decode each batch in a stack of batches of latents, and return its mean L1 error."""
        return (self.decoder(latents) - inputs * self.gain).abs().sum(2).mean(1)


def _sample(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Draw from normal distributions, in a way that gradients pass through."""
    return mean + torch.randn_like(mean) * (0.5 * log_variance).exp()


class CadaVae(nn.Module):
    """The two autoencoders, and the loss that aligns them."""

    weights: Tensor  # β, γ and δ in the current epoch

    def __init__(self, image_dimensions: int, text_dimensions: int, settings: CadaSettings):
        super().__init__()
        self.settings = settings
        self.image = Vae(
            image_dimensions,
            settings.image_encoder,
            settings.latent,
            settings.image_decoder,
            settings.image_gain,
        )
        self.text = Vae(
            text_dimensions,
            settings.class_encoder,
            settings.latent,
            settings.class_decoder,
            settings.text_gain,
        )
        self.register_buffer("weights", torch.zeros(3))

    def start_epoch(self, epoch: int) -> None:
        """Set the loss weights β, γ and δ to where their warm-up stands at this epoch."""
        settings = self.settings
        percent_done = 100 * epoch / settings.epochs

        def ramp(start: int, end: int) -> float:
            return min(max((percent_done - start) / (end - start), 0), 1)

        beta = settings.beta
        if settings.beta_warm_up:
            beta *= ramp(*_BETA_WARM_UP_PERCENT)
        gamma = settings.gamma * ramp(*_GAMMA_WARM_UP_PERCENT)
        delta = settings.delta * ramp(*_DELTA_WARM_UP_PERCENT)
        # The tensor is written in place, so that a captured CUDA graph sees the new values.
        self.weights.copy_(torch.tensor([beta, gamma, delta]))

    def loss(self, images: Tensor, texts: Tensor) -> Tensor:
        """Return a batch's loss. Row i of `texts` is the text of the class of image i.

        It is reconstruction + β · KL divergence + γ · cross-reconstruction + δ · distance.
        """
        # The two sides are stacked, images at index 0 and texts at 1. Each decoder then runs only
        # once, on its own latents and the other's together.
        image_mean, image_log_variance = self.image.encode(images)
        text_mean, text_log_variance = self.text.encode(texts)
        mean = torch.stack([image_mean, text_mean])
        log_variance = torch.stack([image_log_variance, text_log_variance])
        latents = _sample(mean, log_variance)
        image_errors = self.image.reconstruction_errors(latents, images)
        text_errors = self.text.reconstruction_errors(latents, texts)

        kl = 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance).sum((0, 2)).mean()
        # The Wasserstein distance of two normals is that of their means and standard deviations.
        moments = torch.cat([mean, (0.5 * log_variance).exp()], dim=2)
        distance = (moments[0] - moments[1]).norm(dim=1).mean()
        cross_reconstruction = image_errors[1] + text_errors[0]
        weighted = self.weights * torch.stack([kl, cross_reconstruction, distance])
        return image_errors[0] + text_errors[1] + weighted.sum()


def prepare(task: Task, settings: CadaSettings) -> tuple[CadaVae, Trainer]:
    """Return the untrained autoencoders, and the Trainer that will train them on the task."""
    model = CadaVae(task.images.shape[1], task.texts.shape[1], settings).to(task.compute.device)

    def batch_loss(rows: Tensor) -> Tensor:
        return model.loss(task.images[rows], task.texts[task.labels[rows]])

    trainer = Trainer(
        batch_loss,
        model.parameters(),
        len(task.images),
        settings.batch,
        task.compute,
        lr=settings.rate,
        amsgrad=True,
    )
    return model, trainer


def fit(task: Task, settings: CadaSettings) -> Scorer:
    """Train the autoencoders and then the classifier, and return the layers that score an image."""
    model, trainer = prepare(task, settings)
    trainer.run("Training CADA-VAE", settings.epochs, model.start_epoch)
    latents, labels = _sample_latents(model, task, settings.samples)
    classifier = nn.Linear(settings.latent, len(task.texts[task.candidates]))
    nn.init.zeros_(classifier.weight)
    nn.init.zeros_(classifier.bias)
    fit_classifier(
        classifier,
        latents,
        labels,
        task.compute,
        epochs=settings.classifier_epochs,
        batch=settings.classifier_batch,
        rate=settings.classifier_rate,
    )
    return model.image.mean_encoder().append(classifier)


@torch.no_grad()
def _sample_latents(model: CadaVae, task: Task, per_class: int) -> tuple[Tensor, Tensor]:
    """Draw `per_class` latents for each candidate class, and return them with their labels.

    A seen class's come from its images, and an unseen class's from its text. The labels number the
    candidates from 0.
    """
    samples = []
    for label in range(len(task.texts))[task.candidates]:
        if label < task.seen:
            rows = (task.labels == label).nonzero()[:, 0]
            rows = rows[torch.randint(len(rows), (per_class,), device=rows.device)]
            mean, log_variance = model.image.encode(task.images[rows])
        else:
            mean, log_variance = model.text.encode(task.texts[label : label + 1])
        samples.append(_sample(mean.expand(per_class, -1), log_variance))
    labels = torch.arange(len(samples), device=task.labels.device).repeat_interleave(per_class)
    return torch.cat(samples), labels


def _search(trial: Trial) -> dict[str, Any]:
    """Draw one trial's settings. The ranges are the paper's, except for the layers' widths."""
    is_beta_fixed = trial.suggest_float("fixed_beta", 0, 1) < _FIXED_BETA_SHARE
    settings: dict[str, Any] = {
        "batch": trial.suggest_categorical("batch", PAPER_SIZES),
        "latent": trial.suggest_categorical("latent", PAPER_SIZES),
        "beta": 1.0 if is_beta_fixed else trial.suggest_float("beta", 0.1, 30, log=True),
        "beta_warm_up": not is_beta_fixed,
        "gamma": trial.suggest_float("gamma", 0.25, 50, log=True),
        "delta": trial.suggest_float("delta", 0.25, 100, log=True),
    }
    for network in ("image_encoder", "image_decoder", "class_encoder", "class_decoder"):
        layer_count = trial.suggest_int(f"{network}_layers", 1, 2)
        settings[network] = [
            trial.suggest_int(f"{network}_{i}", 256, 2048, log=True) for i in range(layer_count)
        ]
    return settings


CADA_VAE = Model(fit, CadaSettings, _search, PAPER, trials=42, title="CADA-VAE")
