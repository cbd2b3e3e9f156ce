"""Reading dumps: the files of XML in which a MediaWiki wiki exports its pages.

`dump.py` opens a dump, and `ranges.py` divides it among workers. A worker decompresses its range
(`chunks.py`, `bzip2.py`), cuts the XML into pages (`pages.py`) and reads each (`fields.py`).
"""
