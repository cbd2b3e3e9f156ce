"""The signals of weights.toml, in words that a person can read at a glance.

A signal is one piece of evidence on a candidate article. In the words here, "it" is the article.
"""

FOR = {
    "title_or_redirect": "a name of the class leads to it",
    "own_title": "its title is a name of the class",
    "plural": "its title is a name's singular or plural",
    "opening_name": "its opening gives one of the names",
    "list_entry": "a disambiguation page lists it",
    "near_spelling": "its title is spelled almost like a name",
    "taxon": "it is the class's genus or family",
    "longer_title": "its title contains a name",
    "head_noun": "its title is the main word of a name",
    "hypernym": "it is about the class's parent",
    "title_words": "its title has words of the class",
    "first_name": "the first name matches",
    "names_agreeing": "the names agree on it",
    "compound_name": "a name of several words matches",
    "scientific_name": "the Latin name matches",
    "named_as_subject": "a name is the subject of its first sentence",
    "only_meaning": "the name has no other meaning",
    "qualifier_fits": "the word in brackets in its title fits the class",
    "name_words_in_title": "its title has words of a name",
    "title_is_part_of_name": "its title is part of the first name",
    "name_words_in_lead": "its opening has words of a name",
    "gloss_words": "its opening has words of the class's definition",
    "gloss_in_definition": "its first sentence has words of the class's definition",
    "hypernym_in_definition": "its first sentence names the class's parent",
    "ancestors_in_lead": "its opening names the class's ancestors",
    "description_fits": "its short description fits",
    "organism_for_food": "it is about the organism that the class comes from",
    "defined_as_ancestor": "it is defined as the right kind of thing",
    "qualifier_is_kin": "the word in brackets in its title is a similar kind of thing",
    "fits_better_than_rivals": "it fits this meaning of the name best",
    "related_words": "its opening names the class's kinds or parts",
    "category_near": "its categories lie near the class",
    "matcher_agrees": "the matcher and the proposal agree",
    "proposed": "a proposal names it",
    "proposed_surely": "the proposal is sure",
    "listed_name": "the list's own name leads to it",
    "photographs_favour": "the photographs favour it",
}
AGAINST = {
    "section_redirect": "a name leads only to a section of it",
    "many_meanings": "the name has many meanings",
    "rarer_meaning": "the name usually means something else",
    "other_meaning_fits": "it fits another meaning of the name",
    "other_species": "it has another Latin name",
    "no_latin_name": "it gives no Latin name",
    "other_capitals": "its title looks like a proper name",
    "proper_title": "its title has capitals or numbers",
    "qualifier_differs": "the word in brackets in its title does not fit",
    "title_adds_words": "its title adds an unrelated word",
    "abstract_title": "its title is an activity or a field",
    "nothing_shared": "its opening shares no word with the class's definition",
    "not_living": "it names no species or breed",
    "living": "it is about a living thing, and the class is not",
    "group_for_species": "it is about a group, and the class is a species",
    "species_for_group": "it is about a single species",
    "species_for_any": "it is about one species, and the class has several",
    "not_a_person": "it is not about a kind of person",
    "individual": "it is about one named thing",
    "reads_unwanted": "it reads as a work, person, place or brand",
    "set_index": "it is a list of things with one name",
    "list_page": "it is a list, a glossary or a history",
    "defined_otherwise": "it is defined as another kind of thing",
    "defined_as_activity": "it is about an activity or a field",
    "titled_as_ancestor": "its title is broader than the class",
    "titled_as_descendant": "its title is narrower than the class",
    "titled_as_kin": "its title names a related thing",
    "titled_as_stranger": "its title names something else",
    "rival_fits_better": "another meaning fits it better",
    "only_the_name_fits": "nothing but its name fits the class",
    "taken_by_namesake": "it fits another class of this name better",
    "gloss_unsaid": "its opening lacks rare words of the class's definition",
    "category_far": "its categories lie far from the class",
    "unwanted_category": "it has categories of works, people or places",
    "proposed_second": "it is only the proposal's second title",
    "proposed_redirect": "the proposed title only redirects to it",
    "only_proposed": "nothing but the proposal leads to it",
    "another_proposed": "a proposal names another article",
    "another_proposed_surely": "the proposal of another article is sure",
    "none_proposed": "a proposal says that the class has no article",
    "none_proposed_surely": "the proposal of no article is sure",
    "proposed_as_broader": "a proposal calls it broader",
    "photographs_favour_another": "the photographs favour another article",
    "photographs_differ": "it does not fit the photographs",
    # meaning/doubts.py gives these, which have no weights.
    "other_kind": "it is not about the kind of thing that you stated",
    "part_of_name": "only a part of the name leads to it",
    "unlike_the_list": "it is unlike the list's other classes",
    "only_a_synonym": "only another name in WordNet leads to it",
    "ambiguous_name": "the name could as well mean something else",
}
# These are the same for all of a class's candidates, so they cannot help to choose between them.
_ABOUT_THE_CLASS = {
    "baseline": "every candidate starts at this score",
    "no_gloss": "the class has no definition to compare it with",
    "without_wordnet": "WordNet is not used for this class",
    "person": "the class is a kind of person, and few of those have an article",
    "with_photographs": "the class has photographs",
    "guess_discount": "beside photographs, the guess at the name's meaning counts for less",
}


def explain_signal(name: str, points: float) -> str:
    """Return a signal in words, for `show`. `points` is what it adds to a candidate's score."""
    if _only_offsets_others(name, points):
        return f"a correction, since {_words_for(name)}"
    return _words_for(name)


def signal_for_reviewer(name: str, points: float) -> str:
    """Return a signal in words, or "" if it would not help a reviewer to choose an article.

    `points` is what the signal adds to the candidate's score.
    """
    if name in _ABOUT_THE_CLASS or _only_offsets_others(name, points):
        return ""
    return _words_for(name)


def _only_offsets_others(name: str, points: float) -> bool:
    """Say whether a signal's points have the opposite sign to its words.

    Signals overlap, so a fit may give one the opposite sign to make up for the others.
    """
    return name in (AGAINST if points > 0 else FOR)


def _words_for(name: str) -> str:
    return (
        FOR.get(name) or AGAINST.get(name) or _ABOUT_THE_CLASS.get(name) or name.replace("_", " ")
    )
