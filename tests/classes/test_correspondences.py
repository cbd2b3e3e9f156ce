import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imagenet_wiki.classes.correspondences import format_correspondences, read_correspondences
from imagenet_wiki.support.messages import Error

LISTED = {"n00000001": ("Shield", "Cardigan, Ceredigion"), "n00000002": ()}


def read(content):
    Path("list.csv").write_bytes(content.encode())
    return read_correspondences(Path("list.csv"))


@pytest.mark.parametrize(
    "content",
    [
        'n00000001, Shield, "Cardigan, Ceredigion"\nn00000002, -\n',
        "\ufeffsep=;\r\nWNID;Title 1;Title 2\r\nN00000001; Shield ;Cardigan, Ceredigion\r\n;;\r\n"
        "n00000002;-;",
        "# mine\nn00000001\tShield\tCardigan, Ceredigion\n\nn00000002\t-\nn00000002\t-\n",
    ],
)
def test_a_list_as_people_save_it(content):
    assert read(content) == LISTED


def test_our_list_survives_a_spreadsheet():
    saved = io.StringIO()
    csv.writer(saved).writerows(csv.reader(io.StringIO(format_correspondences(LISTED))))
    assert read(saved.getvalue()) == LISTED


WORDS = st.text("aé ,;\"'#=", min_size=1).map(str.strip).filter(bool)
TITLES = WORDS.filter(lambda title: not title.startswith('"') or title.count('"') > 1)


@given(st.dictionaries(WORDS, st.lists(TITLES, unique=True).map(tuple), min_size=1))
def test_any_list_survives_a_round_trip(listed):
    assert read(format_correspondences(listed)) == listed


def test_the_published_files_are_written_again_but_for_spacing(shared_data):
    for path in (shared_data / "published").glob("*.csv"):
        written = format_correspondences(read_correspondences(path))
        original = path.read_text(encoding="utf-8")
        assert written.replace(", ", ",").split() == original.replace(", ", ",").split()


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "holds no correspondences"),
        ("n00000001\n", "line 1: 'n00000001' is neither"),
        ("n00000001, -, Tench\n", "is neither"),
        ("n00000001, A\nn00000001, B\n", "line 2: n00000001 has other titles"),
        ('n00000001, "Cardigan\nCeredigion"\n', "line 1: a quote is not closed"),
        ('n00000001," ""Cardigan"," Ceredigion"""\n', "a quote is not closed"),
        ("Tench, n00000001\n", "the wnid must come first"),
        ("wnid,name,title\nn00000001,tench,Tench\n", "the column 'name' would be read as titles"),
    ],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(Error, match=message):
        read(content)
