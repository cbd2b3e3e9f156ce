from pathlib import Path

import pytest

from imagenet_wiki.support import reading
from imagenet_wiki.support.messages import Error
from imagenet_wiki.support.tables import read_table


def read(content):
    Path("table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(Path("table.csv"), ["id", "full_name"])


@pytest.mark.parametrize(
    "content",
    [
        'id,full_name\n1,"é, b"\n2,\n',
        "\ufeffID;Full name\r\n1;é, b\r\n;\r\n\r\n2",
        'sep=;\n"id";"full_name"\n"1";"é, b"\n"2";""\n',
        "full_name\tid\ré, b\t1\r\t2\r",
        'A "title\n\n id , full_name \n 1 , "é, b" \nid,full_name\n2,,,\n',
    ],
)
def test_a_table_as_people_save_it(content):
    expected = [{"id": "1", "full_name": "é, b"}, {"id": "2", "full_name": ""}]
    assert [row.cells for row in read(content)] == expected


def test_a_row_knows_the_line_on_which_it_starts():
    assert [row.line for row in read('Title\nid,full_name\n1,"a\nb"\n\n2,c\n')] == [3, 6]


def test_without_the_header_there_is_no_table():
    assert read("id,other\n1,a\n") is None


@pytest.mark.parametrize(
    "content, message",
    [
        ("id,full_name\n1,a,b\n", "line 2: more cells than the header"),
        ("id,full_name,ID\n", "two columns named 'id'"),
        ('id,full_name\n1,"a\n2,b\n', "line 2: a quote is not closed"),
        ("id,full_name\n1," + "a" * 200_000, "line 2: field larger"),
        ("id,full_name\n1,すずめ".encode("shift_jis"), "Save it as UTF-8"),
        ("id,full_name\n1,кошка\n2,собака".encode("cp1251"), "Save it as UTF-8"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(Error, match=message):
        read(content)


def test_what_is_too_large_or_no_file_is_not_read(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(Error, match="too large"):
        read("id,full_name\n1,a\n")
    with pytest.raises(Error, match="is a folder"):
        reading.read_text(Path())
