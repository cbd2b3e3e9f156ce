"""The rules for the English Wikipedia's templates that show prose. To render one more, add a line.

A key lists templates' names in lower case, separated by a comma and a space.
A rule is one of:

- a pattern, in which {1} is the first argument, and {text|1} is `text` or else the first;
- several patterns, of which the first that has all its arguments is used;
- a function of the call, which gives None if it cannot tell. The template is then reported.

The result may hold HTML, character references and list markers. It must use no argument twice, or
nested calls would double the text at each level. Two invisible marks appear in it: FRACTION becomes
a space after a whole number, and SEPARATOR shows nothing.
"""

from imagenet_wiki.text.marks import FRACTION, SEPARATOR
from imagenet_wiki.text.templates import (
    arithmetic,
    chemistry,
    countries,
    dates,
    foreign_words,
    money,
    numbers,
    phrases,
)
from imagenet_wiki.text.templates.rulebook import Rule

TEMPLATES: dict[str, Rule] = {
    # Measurements and numbers
    "convert, cvt, convert/2, convert/3, converts": numbers.measurement,
    "height": numbers.height,
    "weight": numbers.weight,
    "hands": numbers.hands,
    "pop density": numbers.population_density,
    "frac, fraction, sfrac": (
        "{1} {2}/{3}",
        FRACTION + "{1}/{2}",
        FRACTION + "{2}/{3}",
        FRACTION + "1/{1}",
        "/",
    ),
    "half": FRACTION + "1/2",
    "val": numbers.scientific_value,
    "formatnum:, formatnum, nts, number table sorting, commas": numbers.grouped_number,
    "round, rnd, decimals, sigfig": numbers.rounded_number,
    "ordinal, ord": numbers.ordinal,
    "number to word, num2word, cardinal to word, spellnum, "
    "spellnum per mos": numbers.number_in_words,
    "#expr:": arithmetic.expression,
    "#ifexpr:": arithmetic.if_expression,
    "gaps": phrases.joined(""),
    "e, x10^, ×10^": "×10<sup>{1}</sup>",
    "10^": "10<sup>{1}</sup>",
    "±, plusminus, +-": ("±{1}", "±"),
    "percentage, pct, percent": numbers.percentage,
    "track gauge, railgauge, rail gauge": numbers.track_gauge,
    "coord, coords": numbers.coordinates,
    "dentalformula, dental formula": "{upper}/{lower}",
    "dentition2": "{1}/{2}",
    "solar mass": ("{1} M☉", "M☉"),
    "solar radius": ("{1} R☉", "R☉"),
    "solar luminosity": ("{1} L☉", "L☉"),
    "earth mass": ("{1} Earth masses", "Earth masses"),
    "earth radius": ("{1} Earth radii", "Earth radii"),
    "jupiter mass": ("{1} Jupiter masses", "Jupiter masses"),
    "jupiter radius": ("{1} Jupiter radii", "Jupiter radii"),
    # Money. Any ISO code in capitals is a template too: {{SEK|50}}
    money.TEMPLATE_NAMES: money.currency_from_name,
    "currency": money.currency_from_argument,
    "inrconvert, pkrconvert, lkrconvert, nprconvert, bdtconvert, "
    "jpyconvert": money.currency_with_multiple,
    "format price, formatprice": money.price,
    "lakh": ("{1} lakh", "lakh"),
    "crore": ("{1} crore", "crore"),
    # Chemistry
    "chem": chemistry.formula_from_parts,
    "chem2": chemistry.formula_from_notation,
    **chemistry.MOLECULES,
    "carbon": ("C{1}", "C"),
    "hydrogen": ("H{1}", "H"),
    "nitrogen": ("N{1}", "N"),
    "oxygen": ("O{1}", "O"),
    "eqm": "⇌",
    "ld50": "LD50",
    "pka": "pKa",
    "subatomic particle, subatomicparticle": "{1}",
    "nuclide, nuclide2, simplenuclide, simplenuclide2": "{1}-{2}",
    # Dates
    "as of, asof": dates.as_of,
    "circa, c., ca, ca.": ("c. {1} – c. {2}", "c. {1}", "c."),
    "floruit, fl, fl.": ("fl. {1}–{2}", "fl. {1}", "fl."),
    "reign, r.": ("r. {1}–{2}", "r. {1}"),
    "birth date, birth date and age, death date, death date and age, start date, end date, "
    "start date and age, dts, date": dates.date,
    "oldstyledate": ("{1} [O.S. {3}] {2}", "{1} {2}"),
    "birth year and age, birth-date, birth-date and age, death-date, death-date and age, "
    "death year and age, start-date, end-date": "{1}",
    "dash year, year range, daterange": ("{1}–{2}", "{1}–"),
    "born-in, b.": ("b. {1}", "b."),
    "died-in, d.": ("d. {1}", "d."),
    "bce": ("{1} BCE", "BCE"),
    "ce": ("{1} CE", "CE"),
    "bc": ("{1} BC", "BC"),
    "ad": ("AD {1}", "AD"),
    "ah": ("{1} AH", "AH"),
    "bp, before present": ("{1} BP", "BP"),
    "kya": ("{1} to {2} thousand years ago", "{1} thousand years ago", "kya"),
    "bya": ("{1} to {2} billion years ago", "{1} billion years ago", "bya"),
    "ma, mya, million years ago": dates.million_years_ago,
    "period start, period end": dates.period_bound,
    "period span, period span/brief": dates.period_span,
    # Other languages
    "lang, langr, rtl-lang, script, native name, native phrase": "{text|2}",
    "wikt-lang, wiktlang, wt": "{3|2}",
    "transl, translit, transliteration, tlit": "{3|2}",
    "langx, lang-x": foreign_words.labelled_words,
    "langnf, language with name/for": foreign_words.name_with_meaning,
    "proto": foreign_words.reconstructed_word,
    "nihongo, nihongo3, nihongo4, nihongo foot, nihongo krt, nihongo-s": foreign_words.japanese,
    "zh, zhi, lang-zh, zh-cp, zh-c, zh-stp, zh-tsp, cjkv": foreign_words.chinese,
    "korean, ko-hhrm": foreign_words.korean,
    "bo, bo-textonly": foreign_words.tibetan,
    "hebrew name, hebrew name 1, hebrew name 2": foreign_words.hebrew,
    "etymology, ety": foreign_words.etymology,
    "nihongo2, iast, polytonic, unicode, nastaliq, nq, hebrew, arabdin, pie, my, aut, ruby, "
    "ruby-ja, ruby-zh, vi-nom, coptic, cuneiform, naskh, hani, iast3, smallcaps2": "{1}",
    "lit, lit., literal translation, literally, literal": (
        "lit. &#39;{1}&#39; or &#39;{2}&#39;",
        "lit. &#39;{1}&#39;",
        "lit.",
    ),
    "trans, translation, transl.": ("transl. {1} – transl. {2}", "transl. {1}", "transl."),
    "gloss": "&#39;{1}&#39;",
    "plural form, plural forms, pl., pl": ("pl.: {1}", "pl."),
    "singular, singular form, sg., sg": ("sg.: {1}", "sg."),
    "plural abbr": ("pl. {1}", "pl."),
    "singular abbr": ("sg. {1}", "sg."),
    "ipa": foreign_words.phonetic_text,
    "ipalink, ipa link": "{2|1}",
    "ipaslink": "/{1}/",
    "ipablink": "[{1}]",
    "angbr, angle bracket, vr, grapheme": "⟨{1}⟩",
    # Quotations and lists
    "quote, blockquote, quotation, cquote, bquote, rquote, quote frame, quote box, quotebox, "
    "centered pull quote, pull quote, poem quote, poemquote, epigraph": phrases.quotation,
    "qi, quote inline, inline quote, quote-inline, dq, tq": '"{text|1}"',
    "verse translation, text and translation": "<p>{1}</p><p>{2}</p>",
    "hlist, cslist, comma separated entries": phrases.joined(", "),
    "enum": phrases.enumeration,
    "ubl, ubil, unbulleted list, bulleted list, blist, ordered list, collapsible list, "
    "tree list": phrases.bulleted_list,
    "plainlist, plain list, flatlist, flat list, div col, colbegin": "\n{content|1}\n",
    "columns-list, columns list, column-list, collist, cmn": "\n{content|2|1}\n",
    "columns": phrases.columns,
    "species list, taxon list, linked species list, linked taxon list": phrases.species_list,
    "term": "\n;{term|1}\n",
    "defn": "\n:{defn|1}\n",
    "block indent, indented block, center, centre": "<p>{text|1}</p>",
    # Styles, and links by another name
    "nowrap, nobr, nobreak, no wrap, small, smaller, midsize, big, larger, large, nobold, "
    "noitalic, em, strong, var, mvar, math, bigmath, code, mono, samp, kbd, key press, keypress, "
    "smallcaps, small caps, sc, sm, smallcaps all, nocaps, underline, u, overline, ins, sub, "
    "abbr, tooltip, au, taxlink, vern, vanchor, visible anchor, nowraplinks, proper name, "
    "serif, sans-serif, nowr, nobreaks, normal, noitalics, unbold, bold, italic, italics, tiny, "
    "huge, smallcaps1, sc1, sc2, allcaps, strikethrough, strike, del, dfn, tt, monospace, tmath, "
    "abbrlink, abbrv, gcl, tdes, trade designation, taxon italics, taxit, "
    "annotated link, anli, va, no redirect, noredirect, highlight, red, green, blue, "
    "overbar, vec, text": "{1}",
    "cns, font": "{text|1}",
    "linktext": phrases.linked_words,
    "su": ("<sup>{p}</sup>{b}", "<sup>{p}</sup>", "{b}"),
    "sup": "<sup>{1}</sup>",
    "resize, color, colour, font color, fontcolor": "{text|3|2|1}",
    "not a typo, notatypo, typo, as written": phrases.joined(""),
    "sic": phrases.sic,
    "ill, illm, interlanguage link, interlanguage link multi": "{lt|1}",
    "w, wikt, wiktionary link, glossary link, gli, nautical term, ctrl, plainlink, "
    "plain link": "{text|name|2|1}",
    "sortname": "{1} {2}",
    "section link, slink": ("{1} § {2}", "§ {2}"),
    # People
    "née, nee": ("née {1}", "née"),
    "né": ("né {1}", "né"),
    "aka, a.k.a., also known as": ("a.k.a. {1}", "a.k.a."),
    "post-nominals, postnominals, post-nom, postnom, post nominals": phrases.post_nominals,
    "marriage, married": ("{1} (m. {2}–{3})", "{1} (m. {2})", "{1}"),
    # Countries. Any ISO or Olympic code in capitals is a template too: {{AUS}}
    "flag, flagu, flaglist": "{name|1}",
    "flagcountry, flag country, flagc, flagioc, flagioc2, flagiocteam, flagcgf, fb, fbw, fb-rt, "
    "cr, crw, ru, ruw, rl, bk, bkw, ih, ihw, fh, fhw, hb, vb": countries.country_from_argument,
    "uk": "United Kingdom",
    "us": "United States",
    "eu": "European Union",
    "nz": "New Zealand",
    "ussr": "Soviet Union",
    "esccnty, esc": "{t|1}",
    "escyr": "{3|1}",
    # Ships, trains and spacecraft
    "ship, warship, hms, uss, hmas, hmcs, hmnzs, hmis, hmy, hmt, hmhs, sms, smu, ss, mv, rms, ms, "
    "ps, sv, rv, rrs, rfa, usns, usat, usrc, uscgc, hnlms, hswms, hdms, gs": phrases.ship,
    "sclass, sclass-, sclass2, sclass2-": phrases.ship_class,
    "whyte": ("{1}{2}", "{1}"),
    "brc, british rail class": "Class {1}",
    "rws, stnlnk, stn, station": "{alt|3|1}",
    "stl, station link": "{2}",
    "ov": "Space Shuttle OV-{1}",
    "sts": "STS-{1}",
    "mp, mpl, minor planet": phrases.minor_planet,
    # Citations and numbers in catalogues
    "harvtxt, harvcoltxt, harvnb, harvcolnb, harvp": phrases.harvard_citation,
    "harvs, harvard citations": phrases.harvard_citation_by_keywords,
    "citeref": phrases.citation_link,
    "bibleverse, bibleref, bibleref2, bibleverse-lb, bibleverse-nb, "
    "bibleref2-nb": phrases.bible_verse,
    "usc": "{1} U.S.C. § {2}",
    "executive order": "Executive Order {1}",
    "ietf rfc, rfc": "RFC {1}",
    "pdb": "PDB: {1}",
    "atc": ("{1}{2}", "{1}"),
    "nyse": "NYSE: {1}",
    "nasdaq": "Nasdaq: {1}",
    "equationnote": "{2|1}",
    "isbn": "ISBN {1}",
    "us patent": "U.S. patent {1}",
    "ec number": "EC {1}",
    "music": phrases.music_sign,
    "tag": "&lt;{1}&gt;",
    # Magic words and parser functions
    "pagename, fullpagename, basepagename": lambda call: call.page_title,
    "pagenamebase": lambda call: call.page_title.partition(" (")[0],
    "lc:": lambda call: call.get(0).lower(),
    "uc:": lambda call: call.get(0).upper(),
    "lcfirst:": lambda call: call.get(0)[:1].lower() + call.get(0)[1:],
    "ucfirst:": lambda call: call.get(0)[:1].upper() + call.get(0)[1:],
    "#if:": lambda call: call.get(1 if call.get(0) else 2),
    "#ifeq:": lambda call: call.get(2 if call.get(0) == call.get(1) else 3),
    # Punctuation and signs
    "snd, snds, spnd, sndash, spaced ndash, spaced en dash, spaced en dash space, dash, "
    "sndashs, spndash, spaced dash": " – ",
    "ndash, en dash, endash, nsndns, nbnd, nbndash, nb ndash, non breaking en dash, –, --": "–",
    "mdash, em dash, emdash, mdashb, —": "—",
    "spaced mdash, spaced em dash": " — ",
    "nbsp, nbs, nnbsp, nb space, narrow no-break space, space, spaces, sp, hsp, hair space, "
    "hairsp, ensp, en space, emsp, em space, figure space, fsp, pad, indent, gap, quad": " ",
    "thinsp, thin space, thinspace": lambda call: " ".join(call.positional) or " ",
    "nbhyph, hyphen, nbh, nbhy, non breaking hyphen, non-breaking hyphen, ‑": "-",
    "shy, soft hyphen": lambda call: "".join(call.positional) or SEPARATOR,
    "wbr, zwsp, zwj, zwnj, lrm, rlm, wj, word joiner, zero width space, 0ws, 0, px1, px2": "",
    "br, break": "<br>",
    "pb, paragraph break, paragraph": "<p>",
    "', `": "&#39;",
    "'s": "&#39;s",
    "s'": "s&#39;",
    "'\", ' \", single+double": '&#39;"',
    "\"', \" ', double+single": '"&#39;',
    '-", "-': '"',
    "-', '-": "&#39;",
    "!, pipe": "&#124;",
    "=": "&#61;",
    "!(": "&#91;",
    ")!": "&#93;",
    "(": "&#123;",
    ")": "&#125;",
    "bracket, brackets, interp, interpolation": "&#91;{1}&#93;",
    "mset, brace": "&#123;{1}&#125;",
    "abs, mabs": "&#124;{1}&#124;",
    "lt, less than": "&lt;",
    "gt, greater than": "&gt;",
    "colon": "&#58;",
    ";, semicolon": "&#59;",
    "asterisk": "&#42;",
    "number sign, hash": "&#35;",
    "ampersand, amp, &": "&amp;",
    "\\, /": " / ",
    "numero, №": ("No. {1}", "No."),
    "section sign, §": ("§ {1}", "§"),
    "tm, trademark, ™": "™",
    "approx, approx.": ("approx. {1}", "approx."),
    "tilde, ~": "&#126;",
    "arrow, →, rarr": "→",
    "+": "⁺",
    "·, dot, middot": " · ",
    "•, *, bull, bullet": " • ",
    "..., ellipsis": " ... ",
    "times, ×, hybrid": "×",
    "minus, −": "−",
    "deg, degree": "°",
    "prime": ("{1}′", "′"),
    "pprime": ("{1}″", "″"),
    "alpha, beta, gamma, epsilon, theta, kappa, lambda, mu, xi, pi, sigma, tau, phi": lambda call: (
        f"&{call.name};"
    ),
    "delta": ("δ{1}{2}", "δ"),
    "flat": "♭",
    "sharp": "♯",
    "natural": "♮",
    "sqrt, radic": "√{1}",
    "extinct, dagger, †": "†",
    "double-dagger, double dagger": "‡",
    "male": "♂",
    "female": "♀",
    "okina, ayin": "ʻ",
    "hamza": "ʼ",
}

# Each key is a regular expression, for templates that differ only in a part of their name.
FAMILIES: dict[str, Rule] = {
    r"lang-[a-z]{2,3}(?:-[a-z]+)*": foreign_words.labelled_words,
    r"script/\w+": "{1}",
    r"\w+ ?gloss": "{2|1}",  # Links into a glossary: {{birdgloss|lores}}
    r"(?!(?:time|life|date|col|row).span).+[ -]span": "{text|1}",  # {{dubious span|…}}
    r"[1-9][0-9]?/[1-9][0-9]?": lambda call: FRACTION + call.name,
    numbers.UNIT_TO_UNIT: numbers.unit_to_unit,
}
