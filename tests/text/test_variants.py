"""The rules with which Chinese and Serbian pages give a word for each script."""

import json
from html import escape

import pytest

from imagenet_wiki.text.renderer import plain_text


@pytest.mark.parametrize(
    ("language", "wikitext", "text"),
    [
        ("zh", "一个-{zh-hant:邦; zh-hans:联邦州;}-。", "一个联邦州。"),
        ("zh", "[[域 (數學)|-{zh-tw:體;zh-cn:域}-]]和联-{}-邦", "域和联邦"),
        ("zh", "-{H|zh-cn:光盘;zh-tw:光碟}--{T|题}-用-{A|zh-cn:激光;zh-tw:雷射}-", "用激光"),
        ("zh", "-{zh-hans;zh-hant|字}--{R|zh-cn:a}-", "字zh-cn:a"),
        ("zh", "-{巨集=>zh-cn:宏}-和-{zh-cn:-{甲}-;zh-tw:乙}-", "宏和甲"),
        ("sr", "Тигар (-{''Panthera tigris''}-) је", "Тигар (Panthera tigris) је"),
        ("sr", "-{[[DNA|dna]]}- и -{Note: a; b}-", "dna и Note: a; b"),
        ("sr", "-{sr-el:mleko; sr-ec:млеко}-", "млеко"),
        ("sr", "а-{{nowrap|б}}-в -{{{nowrap|g}}}-", "а-[…]-в […]"),
        ("en", "The set -{a}- stays.", "The set -{a}- stays."),
    ],
)
def test_wikitext_shows_one_variant(language, wikitext, text):
    assert plain_text(wikitext, language=language) == text


def element(rule, content=""):
    return f'<span data-mw-variant="{escape(json.dumps(rule))}">{content}</span>'


@pytest.mark.parametrize(
    ("html", "word"),
    [
        (element({"disabled": {"t": "<i>Panthera</i> tigris"}}), "Panthera tigris"),
        (element({"twoway": [{"l": "zh-tw", "t": "體"}, {"l": "zh-cn", "t": "域"}]}), "域"),
        (element({"oneway": [{"f": "巨集", "l": "zh-cn", "t": "宏"}]}), "宏"),
        (element({"filter": {"l": ["zh-cn"], "t": element({"disabled": {"t": "字"}})}}), "字"),
        (element({"disabled": {"t": "甲"}}, content="乙"), "乙"),
        (element(["no rule"]), ""),
    ],
)
def test_parsoids_html_keeps_the_word(html, word):
    assert plain_text(f"<p>是{html}。</p>", html=True, language="zh") == f"是{word}。"
