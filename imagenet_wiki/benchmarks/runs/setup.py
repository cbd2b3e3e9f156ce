"""Describing an experiment as its records will, and noting which settings a search chose.

A `Setup` is an experiment together with the digests of its data and the versions of its encoders.
"""

from pathlib import Path

from imagenet_wiki.benchmarks import plugins
from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.encoders.transformer import TRANSFORMER
from imagenet_wiki.benchmarks.experiment import Experiment, Input, is_prompt_file
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.records import FORMAT, EncodedInput, Fingerprint, Setup
from imagenet_wiki.support import Error, write_json


def describe_setup(bench: Bench, experiment: Experiment) -> Setup:
    """Check that the experiment can run on the bench's data, and return its Setup.

    Nothing is encoded or trained, so this is a quick way to find a faulty option.
    """
    model = find_model(experiment.model)
    if not model.encoder and not experiment.inputs:
        raise _no_encoder_error(experiment.model, model.trains)
    if experiment.control and not experiment.leave_out:
        raise Error("--control needs --leave-out, to know how many classes to drop.")
    settings = resolve_settings(experiment)

    if model.encoder:
        # A model with its own encoder learns from a corpus, and ignores the inputs.
        name, version = model.encoder.identify(Input(encoder=model.encoder.kind), bench)
        corpus = Fingerprint(name=name, digest=version)
        inputs = []
    else:
        corpus = None
        inputs = [_describe_input(bench, spec) for spec in experiment.inputs]
    if not model.trains:
        _check_options_without_training(bench, experiment)
    code_version = None
    if plugins.is_plugin_name(experiment.model):
        code_version = plugins.find_plugin(experiment.model).version

    return Setup(
        dataset=Fingerprint(name=bench.dataset.name, digest=bench.dataset.digest),
        features=Fingerprint(name=bench.features.name, digest=bench.features.digest),
        backbone=bench.features.backbone,
        backbone_saw=bench.features.backbone_saw,
        inputs=inputs,
        corpus=corpus,
        settings=settings.for_record(),
        plain=bench.compute.plain,
        code=code_version,
        **experiment.model_dump(exclude={"inputs", "settings", "tuned_on"}),
    )


def _no_encoder_error(model_name: str, trains: bool) -> Error:
    """Return the Error for a missing `--encoder`, with examples that suit the model."""
    if trains:
        examples = (
            "a file of word vectors, a Hugging Face model such as "
            "sentence-transformers/all-MiniLM-L6-v2, or tfidf"
        )
    else:
        examples = "an image-text model, such as google/siglip-base-patch16-224"
    return Error(f"--model {model_name} needs an --encoder: {examples}.")


def _describe_input(bench: Bench, spec: Input) -> EncodedInput:
    """Return an input as a record has it: with names and versions, and without any local path."""
    name, version = bench.identify(spec)
    options = spec.model_dump(exclude={"encoder"})
    if not find_encoder(spec.encoder).reads_text:
        # `--text` has no effect on ready-made vectors, so it must not tell two runs apart.
        del options["text"]
    elif is_prompt_file(spec.text):
        version = digest([version, bench.cache.file_digest(Path(spec.text))])
        options["text"] = Path(spec.text).name
    return EncodedInput(encoder=name, encoder_version=version, **options)


def _check_options_without_training(bench: Bench, experiment: Experiment) -> None:
    """Raise an Error for anything that a model that trains nothing, such as clip, cannot use."""
    for option in ("generalized", "leave_out", "images_per_class"):
        if getattr(experiment, option):
            raise Error(
                f"--{option.replace('_', '-')} is about training, and {experiment.model} trains "
                "nothing. --eval all lets every class compete."
            )
    if len(experiment.inputs) > 1:
        raise Error(f"--model {experiment.model} takes one text. Give each a run of its own.")

    name = experiment.inputs[0].encoder
    encoder = find_encoder(name)
    # A user's function, or a file of vectors, may come from an image-text model. We cannot tell.
    if plugins.is_plugin_name(name) or not encoder.reads_text:
        return
    if encoder is not TRANSFORMER or not bench.hub.is_image_text(name):
        raise Error(f"--model {experiment.model} needs an image-text model, and {name} is not one.")


def write_tuning_note(results: Path, setup: Setup) -> None:
    """Note in the folder `results` that a search on the set-up's split chose its settings.

    A later run that takes the same settings finds the note, and warns if it scores that split.
    """
    path = results / "tuned" / f"{_settings_key(setup)}-{setup.eval}.json"
    write_json(path, {"format": FORMAT})


def read_tuning_notes(results: Path, setup: Setup) -> set[str]:
    """Return the names of the splits on which a search chose the set-up's settings."""
    notes = (results / "tuned").glob(f"{_settings_key(setup)}-*.json")
    return {note.stem.partition("-")[2] for note in notes}


def _settings_key(setup: Setup) -> str:
    """Return a digest of the data, the model and its settings, whatever the split and the texts."""
    return digest([setup.dataset.digest, setup.features.digest, setup.model, setup.settings])
