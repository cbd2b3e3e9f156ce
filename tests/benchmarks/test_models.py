"""Each model against its formula, written out the slow way."""

import numpy as np
import pytest
import scipy.linalg
import torch
from torch.distributions import Normal, kl_divergence

from imagenet_wiki.benchmarks.experiment import Experiment
from imagenet_wiki.benchmarks.models import (
    bilinear,
    cada_vae,
    cmt,
    find_model,
    grounded,
    linear,
    resolve_settings,
    sae,
    simple,
    sync,
)
from imagenet_wiki.benchmarks.models.base import Task
from imagenet_wiki.benchmarks.runtime import choose_compute


def random_task(text_dimensions=4):
    torch.manual_seed(0)
    images, texts = torch.randn(30, 7), torch.randn(9, text_dimensions)
    return Task(images, torch.arange(30) % 6, texts, 6, False, choose_compute("cpu"))


def test_simple_sums_hinges_over_the_wrong_classes():
    task = random_task()
    model = simple.Simple(7, 4, simple.SimpleSettings(margin=0.7))
    scores = model(task.images, task.texts[:6]).tolist()
    hinges = [
        sum(max(0, 0.7 - row[y] + row[i]) for i in range(6) if i != y)
        for row, y in zip(scores, task.labels.tolist(), strict=True)
    ]
    loss = model.loss(task.images, task.labels, task.texts[:6])
    assert loss.item() == pytest.approx(np.mean(hinges), rel=1e-5)


def test_cada_vae_has_the_papers_loss(monkeypatch):
    monkeypatch.setattr(torch, "randn_like", torch.ones_like)
    task = random_task()
    settings = cada_vae.CadaSettings(
        beta=2, gamma=3, delta=5, image_gain=1, text_gain=1, epochs=100
    )
    model = cada_vae.CadaVae(7, 4, settings)
    model.start_epoch(99)
    x, t = task.images, task.texts[task.labels]
    p, q = (Normal(m, (v / 2).exp()) for m, v in (model.image.encode(x), model.text.encode(t)))

    def error(vae, latent, target):
        return (vae.decoder(latent.mean + latent.stddev) - target).abs().sum(1)

    expected = (
        (error(model.image, p, x) + error(model.text, q, t))
        + 2 * (kl_divergence(p, Normal(0, 1)) + kl_divergence(q, Normal(0, 1))).sum(1)
        + 3 * (error(model.image, q, x) + error(model.text, p, t))
        + 5 * ((p.mean - q.mean) ** 2 + (p.stddev - q.stddev) ** 2).sum(1).sqrt()
    )
    assert model.loss(x, t).item() == pytest.approx(expected.mean().item(), rel=1e-5)


@pytest.mark.parametrize(
    ("epoch", "shares"),
    [(0, [0, 0, 0]), (14, [14 / 93, 0, 0.5]), (48, [48 / 93, 0.5, 1]), (93, [1, 1, 1])],
)
def test_cada_vae_warms_up_on_the_papers_schedule(epoch, shares):
    model = cada_vae.CadaVae(2, 2, cada_vae.CadaSettings(beta=1, gamma=1, delta=1, epochs=100))
    model.start_epoch(epoch)
    assert model.weights.tolist() == pytest.approx(shares)


def test_the_paper_preset_has_the_authors_networks():
    model = cada_vae.CadaVae(
        2048, 300, resolve_settings(Experiment(model="cada-vae", preset="paper"))
    )
    networks = (model.image.encoder, model.image.decoder, model.text.encoder, model.text.decoder)
    assert [[layer.out_features for layer in network[::2]] for network in networks] == [
        [1560, 1560, 256],
        [1660, 2048],
        [1450, 660, 256],
        [460, 660, 300],
    ]


@pytest.mark.parametrize("text_dimensions", [4, 20])
def test_eszsl_has_its_closed_form(text_dimensions):
    task = random_task(text_dimensions)
    x, s, y = task.images, task.texts[:6], 2 * torch.eye(6)[task.labels] - 1
    left = (x.T @ x + 2 * torch.eye(7)).inverse()
    right = (s.T @ s + 3 * torch.eye(text_dimensions)).inverse()
    scorer = linear.fit_eszsl(task, linear.EszslSettings(image_penalty=2, text_penalty=3))
    assert torch.allclose(scorer(x), x @ left @ x.T @ y @ s @ right @ task.texts[6:].T, atol=1e-4)


def test_ridge_works_with_one_image_a_class():
    task = random_task()
    one = Task(task.images[:6], task.labels[:6], task.texts, 6, False, task.compute)
    whitened = linear.fit_ridge(one, linear.RidgeSettings())(task.images)
    plain = linear.fit_ridge(one, linear.RidgeSettings(whitening=0))(task.images)
    assert torch.equal(whitened.argmax(1), plain.argmax(1))


def test_grounded_is_where_descent_on_the_papers_objective_ends():
    task = random_task()
    chances, unigram = torch.rand(9, 5).softmax(1), torch.rand(5).softmax(0)
    contexts = torch.zeros(5, 7, requires_grad=True)
    optimiser = torch.optim.SGD([contexts], 0.5)
    for _ in range(50):
        optimiser.zero_grad()
        gain = ((chances[task.labels] - 2 * unigram) * (task.images @ contexts.T)).sum() / 5
        (contexts.square().sum() / 2 - gain).backward()
        optimiser.step()
    counted = Task(task.images, task.labels, chances.to_sparse(), 6, False, task.compute, unigram)
    settings = grounded.GroundedSettings(**grounded.PAPER | {"layer": None, "negatives": 2})
    expected = task.images @ (chances[6:] @ contexts).T
    assert torch.allclose(grounded.fit(counted, settings)(task.images), expected, atol=1e-4)


def ale(terms):
    r = sum(term > 0 for term in terms)
    return sum(terms) * sum(1 / i for i in range(1, r + 1)) / max(r, 1)


@pytest.mark.parametrize(
    ("name", "of_terms"), [("devise", sum), ("ale", ale), ("sje", max), ("latem", sum)]
)
def test_the_bilinear_models_have_their_losses_and_scores(monkeypatch, name, of_terms):
    task, made, real = random_task(), [], bilinear.prepare
    task.images.mul_(4)  # So that some classes are outside the margin.
    monkeypatch.setattr(bilinear, "prepare", lambda *given: made.append(real(*given)) or made[0])
    settings = resolve_settings(Experiment(model=name, settings={"epochs": 1}))
    scorer = find_model(name).fit(task, settings)
    [(model, trainer)] = made
    maps = model.image.weight.detach().split(4)
    assert len(maps) == (settings.maps if name == "latem" else 1)
    f = [[max(float(x @ w.T @ t) for w in maps) for t in task.texts] for x in task.images]
    losses = [
        of_terms([max(0, 1 + row[i] - row[y]) for i in range(6) if i != y])
        for row, y in zip(f, task.labels.tolist(), strict=True)
    ]
    assert trainer._loss(torch.arange(30)).item() == pytest.approx(np.mean(losses), rel=1e-4)
    assert torch.allclose(scorer(task.images), torch.tensor(f)[:, 6:], atol=1e-4)


@pytest.mark.parametrize("text_dimensions", [4, 20])
def test_sae_solves_its_sylvester_equation(text_dimensions):
    task = random_task(text_dimensions)
    x, t, unseen = task.images.T, task.texts[task.labels].T, task.texts[6:]
    w = torch.tensor(scipy.linalg.solve_sylvester(t @ t.T, 3 * x @ x.T, 4 * t @ x.T)).float()
    assert torch.allclose(sae.solve(task, 3), w, atol=1e-4)
    w.requires_grad_()
    ((x - w.T @ t).square().sum() + 3 * (w @ x - t).square().sum()).backward()
    assert w.grad.abs().max() < 1e-2
    for space, (left, right) in {"text": ((w @ x).T, unseen), "image": (x.T, unseen @ w)}.items():
        scores = sae.fit(task, sae.SaeSettings(weight=3, space=space))(task.images)
        cosines = torch.cosine_similarity(left[:, None], right[None], dim=2)
        assert torch.equal(scores.argsort(1), cosines.argsort(1))


def test_sync_blends_base_classifiers_under_a_squared_hinge():
    task = random_task()
    model = sync.Sync(task, sync.SyncSettings(sharpness=0.5, penalty=0.2))
    torch.nn.init.normal_(model.bases)
    blends = (-0.5 * torch.cdist(task.texts, task.texts[:6]) ** 2).softmax(1)
    assert torch.allclose(model.blends, blends, atol=1e-5)
    w = (blends @ model.bases).detach()
    hinges = sum(
        max(0, 1 - (1 if c == y else -1) * float(w[c] @ x)) ** 2
        for x, y in zip(task.images, task.labels, strict=True)
        for c in range(6)
    )
    expected = hinges / 30 + 0.1 * w[:6].square().sum().item()
    assert model.loss(task.images, task.labels).item() == pytest.approx(expected, rel=1e-4)


def test_cmt_regresses_through_one_tanh_layer_and_takes_the_nearest_class():
    task, settings = random_task(), cmt.CmtSettings(hidden=5, epochs=1)
    (first, _, second), trainer = cmt.prepare(task, settings)
    errors = (second(first(task.images).tanh()) - task.texts[task.labels]).square().sum(1)
    assert trainer._loss(torch.arange(30)).item() == pytest.approx(errors.mean().item())
    scorer = cmt.fit(task, settings)
    distances = torch.cdist(scorer[:3](task.images), task.texts[6:])
    assert torch.equal((-scorer(task.images)).argsort(1), distances.argsort(1))


def test_hubness_lowers_a_class_by_its_best_scores_on_the_training_images():
    task, others = random_task(), torch.randn(5, 7)
    plain = linear.fit_ridge(task, linear.RidgeSettings())
    corrected = linear.fit_ridge(task, linear.RidgeSettings(hubness=0.25))
    expected = plain(others) - 0.25 * plain(task.images).amax(0)
    assert torch.allclose(corrected(others), expected, atol=1e-5)
