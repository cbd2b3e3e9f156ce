from pathlib import Path

from imagenet_wiki.benchmarks.data.dataset import load_dataset
from imagenet_wiki.benchmarks.data.joining import NameIndex


def test_a_class_goes_by_the_column_name_and_its_synonyms_stay_its_names(world):
    without = load_dataset(Path("imagenet-wiki"))
    world.rows[0]["name"] = "paper crane"
    world.rows[1]["name"] = "thing1"
    world.write()
    dataset = load_dataset(Path("imagenet-wiki"))
    renamed, same, unnamed = dataset.classes[:3]
    assert [renamed.name, same.name, unnamed.name] == ["paper crane", "thing1", "thing2"]
    assert renamed.texts("names") == ["thing0"]
    index = NameIndex(dataset)
    assert index.best_matches("Paper_crane") == index.best_matches("thing0") == [renamed.wnid]
    # Only a name that can change a result changes the digest by which a run is found again.
    assert renamed.digest != without.classes[0].digest
    assert same.digest == without.classes[1].digest
