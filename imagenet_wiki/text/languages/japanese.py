"""The record of Japanese, with the templates of the Japanese Wikipedia. Its nouns have no plural.

record.py explains the fields, and templates/table.py the rules.
"""

import re

from imagenet_wiki.text.languages.record import (
    Grammar,
    Language,
    OpeningWords,
    PageWords,
    sentence_end,
)
from imagenet_wiki.text.templates import localised, own_templates

# These are the headings of closing sections, such as References and See also.
_CLOSING_HEADING = (
    "(?:脚注|注釈|註釈|注|出典|参照|参考(?:文献|資料)|関連(?:項目|文献|書籍)|外部リンク)"
)
# These templates add no words to the prose, and are dropped without a report.
_SILENT_TEMPLATES = (
    r"(?:infobox|基礎情報|生物分類表|デフォルトソート|commons|wiktionary|otheruses|notelist|efn"
    r"|ipa).*|.*-stub|reflist|refnest|sfn|r|normdaten|main|see also|flagicon|aimai|脚注ヘルプ"
    r"|出典の明記|参照方法|複数の問題|要出典"
)

JAPANESE = Language(
    pages=PageWords(
        closing_heading=re.compile(rf"{_CLOSING_HEADING}(?:(?:・|および|と){_CLOSING_HEADING})*"),
        disambiguation_template="aimai|(?:人名の|地名の)?曖昧さ回避|disambig",
        disambiguation_suffix=" (曖昧さ回避)",
        overview_title=re.compile(".*(?:一覧|の歴史)$"),
        maintenance_category=re.compile("(?:記事|ページ|項目)(?:/.*)?$"),
        namespaces={
            -2: ("メディア",),
            6: ("ファイル", "画像"),
            10: ("テンプレート",),
            14: ("カテゴリ",),
        },
        redirect_words=("#転送", "#リダイレクト", "＃転送", "＃リダイレクト"),
    ),
    grammar=Grammar(sentence_end=sentence_end("St", "Dr", "Mr", "No", "var")),
    openings=OpeningWords(
        # The topic's particle stands where other languages have their verb.
        verb=re.compile("(?<=[）)])と?は、?|と?は、"),
        between_names=re.compile("[、，,;；（）()]|または|あるいは"),
        before_name=re.compile(r"\A[ 「『]*+(?:[^:：]{1,10}[:：] ?)?"),
        latin_place=re.compile("学名 ?[:：]? ?([A-Z][a-z]{2,} [a-z]{3,})"),
        living=re.compile("学名|[科属]に(?:分類され|属す)|品種|犬種"),
        taxobox=re.compile("生物分類表"),
    ),
    templates=own_templates(
        table={
            "formatnum:": localised.formatnum_rule(",", "."),
            "lang": "{2}",
            "仮リンク": "{label|1}",
            "nowrap, 要出典範囲, snamei, sname, en, ruby, ルビ": "{1}",
            "読み仮名, 読み仮名 ruby不使用": ("{1}（{2}、{3}）", "{1}（{2}）"),
            "lang-en-short": "英: {1}",
        },
        families={"lang-[a-z]{2,3}": localised.labelled_words_rule("{}: {}", "ja")},
        silent=_SILENT_TEMPLATES,
    ),
)
