"""Which articles, or sections of them, each class of a dataset gets."""

from collections.abc import Mapping

from imagenet_wiki.decisions.sections import enclosing_sections
from imagenet_wiki.decisions.status import Choice, Status
from imagenet_wiki.matching.result import Relation
from imagenet_wiki.text import Article

# The articles or sections that one class has, each with what it is to the class.
Related = list[tuple[Article, Relation]]


def parts_chosen(
    choices: Mapping[str, Choice], articles: Mapping[str, Article]
) -> tuple[dict[str, Related], dict[str, str]]:
    """Give each class its articles, or the sections of them that were chosen.

    Return those by class id. Also return, by `Title#Heading`, why any section is left out.
    """
    chosen: dict[str, Related] = {wnid: [] for wnid in choices}
    skipped = {}
    for wnid, choice in choices.items():
        for title, relation, heading in choice.parts:
            whole = articles.get(title)
            if whole is None or _lies_within_another_part(whole, heading, choice):
                continue
            part = whole.section(heading) if heading else whole
            if part:
                chosen[wnid].append((part, relation))
            elif choice.status != Status.REVIEWED:  # A redirect may name a mere anchor.
                chosen[wnid].append((whole, Relation.BROADER))
            else:
                skipped[f"{title}#{heading}"] = (
                    f"the article no longer has this section, for {wnid}"
                )
    return chosen, skipped


def _lies_within_another_part(article: Article, heading: str, choice: Choice) -> bool:
    """Say whether a class has also been given a section that holds this one, or the whole article.

    A decision of an earlier release may name both, and the text must not be exported twice.
    """
    if not heading or len(choice.titles) == 1:
        return False
    holders = {"", *enclosing_sections(article).get(heading, ())}
    return any(title == article.title and other in holders for title, _, other in choice.parts)


def own_articles(related: Related) -> list[Article]:
    """Return the articles that are on the class itself. Only these may lend it their title."""
    return [article for article, relation in related if relation == Relation.SAME]
