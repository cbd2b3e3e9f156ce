"""Small dumps and lists as their hosts lay them out, and builds from them."""

import bz2
import hashlib
import json
from itertools import accumulate
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow.parquet as pq

from imagenet_wiki.dataset.card_file import OUR_KEY, read_metadata
from tests import made_dumps

NAME = "enwiki-20200120"
DUMP = f"{NAME}-pages-articles-multistream.xml.bz2"
INDEX = f"{NAME}-pages-articles-multistream-index.txt.bz2"

# Two pages to a stream.
PAGES = {
    "Red fox": "The '''red fox''' is a fox.",
    "Kettle": "A '''kettle''' boils water.",
    "Vulpes vulpes": "#REDIRECT [[Fox (red)]]",
    "Anvil": "An '''anvil''' is a block of steel.",
    "Badger": "A '''badger''' digs.",
    "Cello": "The '''cello''' has four strings.",
    "Fox (red)": "#REDIRECT [[Red fox]]",
    "Dangling": "#REDIRECT [[Nowhere]]",
    'Salt & "pepper": a set': "A set of '''shakers'''.",
    "Loop": "#REDIRECT [[Loop]]",
    "Yak": "The '''yak''' has long hair.",
}


def multistream(pages=PAGES, first_id=1):
    """The dump, its index, and the offset of each stream after the header."""
    numbered = list(enumerate(pages.items(), start=first_id))
    groups = [numbered[start : start + 2] for start in range(0, len(numbered), 2)]
    xml = ["".join(made_dumps.page(t, text, n) for n, (t, text) in group) for group in groups]
    streams = [
        bz2.compress(x.encode()) for x in (made_dumps.header("enwiki"), *xml, made_dumps.FOOTER)
    ]
    offsets = list(accumulate(map(len, streams)))
    lines = (
        f"{offset}:{number}:{escape(title, {chr(34): '&quot;'})}\n"
        for offset, group in zip(offsets, groups, strict=False)
        for number, (title, _) in group
    )
    return b"".join(streams), bz2.compress("".join(lines).encode()), offsets


def usual_files():
    dump, index, _ = multistream()
    return {DUMP: dump, INDEX: index}


def facts(data):
    return {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()}


def host_at_wikimedia(server, files=None, stamp="20200120", status="done", root="/wikimedia"):
    """Returns the path of the first file."""
    files, folder = files or usual_files(), f"{root}/enwiki/{stamp}"
    job = {"status": status, "files": {name: facts(data) for name, data in files.items()}}
    jobs = {"articlesmultistreamdump": job, "xmlstubsdump": {"status": "waiting"}}
    server.files[f"{folder}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
    server.files.update({f"{folder}/{name}": data for name, data in files.items()})
    listing = server.files.get(f"{root}/enwiki/", b'<a href="../">../</a>')
    server.files[f"{root}/enwiki/"] = listing + f'<a href="{stamp}/">{stamp}/</a>'.encode()
    return f"{folder}/{next(iter(files))}"


def known(**titles):
    """Options for classes named by the keywords, and a list of the titles that are not None."""
    made_dumps.write_classes("classes.csv", [(name, name, "", "train") for name in titles])
    lines = [f"{name}, {listed}\n" for name, listed in titles.items() if listed is not None]
    Path("list.csv").write_text("".join(lines), encoding="utf-8")
    listed = "list.csv" if lines else "none"
    return "--classes", "classes.csv", "--correspondences", listed, "--workers", "1"


def rows(out="imagenet-wiki"):
    files = sorted(Path(out).glob("data/*.parquet"))
    return {row["wnid"]: row for file in files for row in pq.read_table(file).to_pylist()}


def about(out="imagenet-wiki"):
    return read_metadata(Path(out))[OUR_KEY]


def card(out="imagenet-wiki"):
    return " ".join(Path(out, "README.md").read_text(encoding="utf-8").split())
