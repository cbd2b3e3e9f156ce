"""A small made-up world in which text really does predict images."""

import json
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
import tokenizers
import torch
import transformers
import yaml
from PIL import Image

TRAITS = ["red", "green", "blue", "round", "flat", "tall", "furry", "shiny", "spotted", "winged"]
SPLITS = ["train"] * 48 + ["validation"] * 16 + ["test"] * 12
IMAGES, DIMENSIONS = 10, 24
_LISTS = ("names", "titles", "texts", "abstracts", "visual_texts", "urls", "prompts", "ancestors")
_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("wnid", "name", "gloss", "group")]
    + [("label", pa.int32()), ("position", pa.int32())]
    + [(name, pa.list_(pa.string())) for name in _LISTS]
)


@dataclass
class World:
    rows: list[dict]
    features: np.ndarray
    wnids: np.ndarray

    def of(self, *splits):
        return [row for row in self.rows if row["split"] in splits]

    def images_of(self, *splits):
        return np.isin(self.wnids, [row["wnid"] for row in self.of(*splits)])

    def write(self):
        """Into the current folder, under the names that `RUN` passes."""
        write_dataset(Path("imagenet-wiki"), self.rows)
        np.savez("features.npz", features=self.features, wnids=self.wnids)
        vectors = np.random.default_rng(1).normal(size=(len(TRAITS), 12))
        lines = (" ".join([w, *map(str, v)]) for w, v in zip(TRAITS, vectors, strict=True))
        Path("glove.txt").write_text("\n".join(lines) + "\n")
        return self


def make_world():
    random = np.random.default_rng(0)
    looks = random.normal(size=(len(TRAITS), DIMENSIONS))
    rows, features = [], []
    for i, split in enumerate(SPLITS):
        traits = random.choice(len(TRAITS), 4, replace=False)
        said = " ".join(TRAITS[t] for t in traits)
        rows.append(
            {
                "wnid": f"n{i + 1:08}",
                "split": split,
                "names": [f"thing{i}"],
                "gloss": f"something {TRAITS[traits[0]]}",
                "group": ["animal", "plant", "other", "other"][i % 4],
                "label": None if split == "test" else i,
                "titles": [f"Thing {i}"],
                "texts": [f"The thing{i} is {said}." + " It is so." * (i % 3)],
                "abstracts": [f"The thing{i} is {TRAITS[traits[0]]}."],
                "visual_texts": [said],
                "urls": [f"https://wiki.invalid/Thing_{i}"],
                "prompts": [f"a {said}", f"the thing is {said}"],
                "ancestors": [f"kind {i // 2}", f"family {i // 4}", "thing"],
                "position": len(SPLITS) - 1 - i,
            }
        )
        features.append(looks[traits].sum(0) + 0.5 * random.normal(size=(IMAGES, DIMENSIONS)))
    wnids = np.repeat([row["wnid"] for row in rows], IMAGES)
    return World(rows, np.concatenate(features).astype(np.float32), wnids)


def write_dataset(folder, rows):
    folder.mkdir(exist_ok=True)
    splits = list(dict.fromkeys(row["split"] for row in rows))
    for split in splits:
        table = pa.Table.from_pylist([row for row in rows if row["split"] == split], _SCHEMA)
        pq.write_table(table, folder / f"{split}.parquet")
    files = [{"split": split, "path": f"{split}.parquet"} for split in splits]
    card = {"configs": [{"config_name": "default", "default": True, "data_files": files}]}
    (folder / "README.md").write_text(f"---\n{yaml.safe_dump(card)}---\n")


def write_xian(folder, world):
    """Xian et al.'s layout. Returns the wnids by class id, which is not their sorted order."""
    folder.mkdir()
    ilsvrc = [row["wnid"] for row in world.of("train", "validation")][::-1]
    wnids = ilsvrc + [row["wnid"] for row in world.of("test")]
    ids = np.array([wnids.index(wnid) + 1 for wnid in world.wnids], float)
    held = np.arange(len(ids)) % IMAGES < 3
    train, val = (ids <= len(ilsvrc)) & ~held, (ids <= len(ilsvrc)) & held
    with h5py.File(folder / "ILSVRC2012_res101_feature.mat", "w") as file:
        file["features"], file["labels"] = world.features[train].T, ids[None, train]
        file["features_val"], file["labels_val"] = world.features[val], ids[val, None]
    for number in range(len(ilsvrc) + 1, len(wnids) + 1):
        images = world.features[ids == number]
        header = np.array(images.shape, "<i4").tobytes()
        (folder / f"{number}.bin").write_bytes(header + images.astype("<f8").tobytes())
    with h5py.File(folder / "ImageNet_w2v.mat", "w") as file:
        file["w2v"] = np.stack([world.features[world.wnids == w].mean(0) for w in wnids]).T
        file["no_w2v_loc"] = [[1.0]]
        references = file.create_dataset("wnids", (1, len(wnids)), h5py.ref_dtype)
        for i, wnid in enumerate(wnids):
            codes = np.array([[ord(letter)] for letter in wnid], np.uint16)
            references[0, i] = file.create_dataset(f"#refs#/{i}", data=codes).ref
    others = np.arange(len(ilsvrc) + 1.0, len(wnids) + 1)
    scipy.io.savemat(folder / "ImageNet_splits.mat", {"hops2": others[:7], "mp500": others})
    return wnids


def write_tokenizer(folder):
    """Of whole words. Returns their number."""
    vocabulary = ["<pad>", "<unk>", "[CLS]", "[SEP]", "a", "is", "the", *TRAITS]
    numbers = {word: i for i, word in enumerate(vocabulary)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(numbers, "<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, unk_token="<unk>", pad_token="<pad>"
    ).save_pretrained(folder)
    return len(vocabulary)


def write_image_text(folder, family):
    """A random CLIP or SigLIP of 24 dimensions, which reads 16 tokens."""
    shape = {"hidden_size": DIMENSIONS, "intermediate_size": 16, "num_attention_heads": 2}
    shape |= {"num_hidden_layers": 1}
    text = {"vocab_size": write_tokenizer(folder), "max_position_embeddings": 16}
    text |= {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    config = getattr(transformers, f"{family}Config")(
        text_config=shape | text,
        vision_config=shape | {"image_size": 16, "patch_size": 8},
        **{"projection_dim": 20} if family == "CLIP" else {},
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    square = {"height": 16, "width": 16}
    processor = {"image_processor_type": f"{family}ImageProcessor", "size": square}
    processor |= {"crop_size": square} if family == "CLIP" else {}
    (folder / "preprocessor_config.json").write_text(json.dumps(processor))
    return folder


def write_pictures(rows, count=2):
    """A folder for each class, with pictures of a colour of its own."""
    for i, row in enumerate(rows):
        (folder := Path("images", row["wnid"])).mkdir(parents=True)
        colour = np.random.default_rng(i).integers(0, 240, 3)
        for n in range(count):
            Image.new("RGB", (20, 20), tuple(colour + 5 * n)).save(folder / f"{n}.png")


def write_resnet(folder, dimensions=8):
    labels = {0: "tench, Tinca tinca"} | {i: str(i) for i in range(1, 1000)}
    sizes = {"embedding_size": 4, "hidden_sizes": [4, dimensions], "depths": [1, 1]}
    config = transformers.ResNetConfig(id2label=labels, layer_type="basic", **sizes)
    transformers.ResNetForImageClassification(config).save_pretrained(folder)
    Path(folder, "preprocessor_config.json").write_text(
        '{"image_processor_type": "ConvNextImageProcessor", "size": {"shortest_edge": 32}}'
    )
    return folder


def write_albert(folder):
    """A random ALBERT of 16 dimensions."""
    words = write_tokenizer(folder)
    torch.manual_seed(0)
    config = transformers.AlbertConfig(
        vocab_size=words,
        embedding_size=8,
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.3,
    )
    transformers.AlbertModel(config).save_pretrained(folder)
    return folder
