"""What a run is, as its record has it, and whether a search chose its settings."""

from pathlib import Path

from imagenet_wiki.benchmarks import hub, plugins
from imagenet_wiki.benchmarks.cache import digest
from imagenet_wiki.benchmarks.encoders import find_encoder
from imagenet_wiki.benchmarks.encoders.transformer import TRANSFORMER
from imagenet_wiki.benchmarks.experiment import Experiment, Input, is_prompt_file
from imagenet_wiki.benchmarks.models import find_model, resolve_settings
from imagenet_wiki.benchmarks.runs.bench import Bench
from imagenet_wiki.benchmarks.runs.records import FORMAT, EncodedInput, Fingerprint, Setup
from imagenet_wiki.support import Error, write_json


def describe_setup(bench: Bench, experiment: Experiment) -> Setup:
    corpus, model = None, find_model(experiment.model)
    if own := model.encoder:
        name, version = own.identify(Input(encoder=own.kind), bench)
        corpus = Fingerprint(name=name, digest=version)
    elif not experiment.inputs:
        examples = (
            "a file of word vectors, a Hugging Face model such as "
            "sentence-transformers/all-MiniLM-L6-v2, or tfidf."
        )
        tower = "an image-text model, such as google/siglip-base-patch16-224."
        raise Error(
            f"--model {experiment.model} needs an --encoder: {examples if model.trains else tower}"
        )
    if experiment.control and not experiment.leave_out:
        raise Error("--control needs --leave-out, to know how many classes to drop.")
    settings = resolve_settings(experiment)
    inputs = [] if corpus else [_encoded(bench, spec) for spec in experiment.inputs]
    if not model.trains:
        _check_untrained(bench, experiment)
    return Setup(
        dataset=Fingerprint(name=bench.dataset.name, digest=bench.dataset.digest),
        features=Fingerprint(name=bench.features.name, digest=bench.features.digest),
        backbone=bench.features.backbone,
        backbone_saw=bench.features.backbone_saw,
        inputs=inputs,
        corpus=corpus,
        settings=settings.for_record(),
        plain=bench.compute.plain,
        code=plugins.loaded(experiment.model).version
        if plugins.is_code(experiment.model)
        else None,
        **experiment.model_dump(exclude={"inputs", "settings", "tuned_on"}),
    )


def _encoded(bench: Bench, spec: Input) -> EncodedInput:
    name, version = bench.identify(spec)
    options = spec.model_dump(exclude={"encoder"})
    if not find_encoder(spec.encoder).reads_text:
        del options["text"]
    elif is_prompt_file(spec.text):
        version = digest([version, bench.cache.file_digest(Path(spec.text))])
        options["text"] = Path(spec.text).name
    return EncodedInput(encoder=name, encoder_version=version, **options)


def _check_untrained(bench: Bench, experiment: Experiment) -> None:
    for option in ("generalized", "leave_out", "images_per_class"):
        if getattr(experiment, option):
            raise Error(
                f"--{option.replace('_', '-')} is about training, and {experiment.model} trains "
                "nothing. --eval all lets every class compete."
            )
    if len(experiment.inputs) > 1:
        raise Error(f"--model {experiment.model} takes one text. Give each a run of its own.")
    encoder = find_encoder(name := experiment.inputs[0].encoder)
    is_tower = encoder is TRANSFORMER and hub.is_image_text(name, bench.offline)
    if not (is_tower or plugins.is_code(name) or not encoder.reads_text):
        raise Error(f"--model {experiment.model} needs an image-text model, and {name} is not one.")


def note_tuned(results: Path, setup: Setup) -> None:
    """Leave word that a search chose these settings, for any run that later takes them."""
    write_json(results / "tuned" / f"{_choice(setup)}-{setup.eval}.json", {"format": FORMAT})


def tuned_on(results: Path, setup: Setup) -> set[str]:
    notes = (results / "tuned").glob(f"{_choice(setup)}-*.json")
    return {note.stem.partition("-")[2] for note in notes}


def _choice(setup: Setup) -> str:
    return digest([setup.dataset.digest, setup.features.digest, setup.model, setup.settings])
