from pathlib import Path

import pytest

from imagenet_wiki.classes.files import read_class_file
from imagenet_wiki.classes.model import Ancestor
from imagenet_wiki.support.messages import Error


def read(content):
    Path("classes.csv").write_bytes(content.encode())
    return read_class_file(Path("classes.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "n01440764 tench, Tinca tinca\nn02389026 sorrel\n",
        "\ufeff N01440764 \r\n\r\n# mine\r\nn02389026\r\nn01440764",
        'WNID;label\n"n01440764";tench\n;\n"n02389026";sorrel\n',
    ],
)
def test_a_list_of_wnids(content):
    assert [c.wnid for c in read(content)] == ["n01440764", "n02389026"]


@pytest.mark.parametrize(
    "content",
    [
        'id,names,gloss,split\nhat,"hat, top hat",worn high,validation\n',
        "\ufeffMine\r\nSplit; Gloss; Name; ID\r\n;;;\r\n VAL ;worn  high;hat,top hat; hat\r\n",
    ],
)
def test_classes_outside_wordnet(content):
    [c] = read(content)
    assert (c.wnid, c.names, c.gloss) == ("hat", ("hat", "top hat"), "worn high")
    assert c.split == "validation"


def test_ancestors_by_wnid_or_by_name():
    [c] = read("id,names,ancestors\nx,pony,n02374451 horse; equine; Animal\n")
    assert c.ancestors == (
        Ancestor("n02374451", ("horse",), 1),
        Ancestor("", ("equine",), 2),
        Ancestor("n00015388", ("Animal",), 3),
    )


def test_wnids_on_one_line_are_not_dropped_in_silence(capsys):
    assert len(read("n01440764, n02389026\n")) == 1
    assert "several wnids" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "lists no classes"),
        ("id,names,gloss,split\n", "lists no classes"),
        ("n01440764\nn0238902\n", "line 2: 'n0238902' does not start with a wnid"),
        ("id,names\nhat,\n", "needs a name"),
        ("id,names\n,hat\n", "the id is empty"),
        ("id,names,split\nhat,hat,tset\n", "the split 'tset' is none of"),
        ("id,names\nhat,hat\nhat,cap\n", "line 3: hat differs from its entry at"),
    ],
)
def test_refusals_name_the_line(content, message):
    with pytest.raises(Error, match=message):
        read(content)
