"""A user's rules file."""

from pathlib import Path

import pytest

from imagenet_wiki.matching.rules import RULES_FILE, load_settings
from imagenet_wiki.support.messages import Error
from tests.matching.world import settings_from


def test_only_what_is_given_changes():
    shipped = load_settings().rules
    rules = settings_from('[kinds.work]\nnouns = ["saga"]\n[weights]\ntaxon = 3').rules
    assert rules.kinds == shipped.kinds | {
        "work": shipped.kinds["work"].model_copy(update={"nouns": ["saga"]})
    }
    assert rules.weights == shipped.weights | {"taxon": 3}
    assert rules.ties == shipped.ties


def test_the_shipped_file_is_a_valid_override():
    assert load_settings(rules=RULES_FILE) == load_settings()


def test_the_weight_of_a_retired_signal_is_ignored_with_a_warning(capsys):
    settings = settings_from("[weights]\ngloss_title = -0.5\ngloss_in_lead = 0.0")
    assert settings == load_settings()
    assert capsys.readouterr().err.count("Its weight is ignored") == 2


def test_the_option_overrides_the_file():
    Path("r.toml").write_bytes(b"\xef\xbb\xbfthreshold = 0.5\r\n")
    assert load_settings(rules=Path("r.toml")).rules.threshold == 0.5
    assert load_settings(rules=Path("r.toml"), threshold=0).rules.threshold == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold = ", "not valid TOML"),
        ("treshold = 0.5", "there is no treshold. Did you mean threshold?"),
        ("threshold = 85", "threshold cannot be 85. Input should be less than or equal to 1"),
        ("threshold = nan", "threshold cannot be nan"),
        ("threshold = true", "threshold cannot be True"),
        (
            "[categories]\ntie_steps = 2.5",
            "categories.tie_steps cannot be 2.5. Input should be a valid integer",
        ),
        ("[weights]\nlength = 1", "weights: there is no length"),
        ("ties = 3", "ties cannot be 3"),
        ('[ties]\nbird = "Aves"', "ties.bird cannot be 'Aves'. Input should be a valid list"),
        ('[kinds.ship]\nnoun = ["ship"]', "Did you mean nouns?"),
        ('[kinds.work]\nnouns = ["(film"]', "is not a regular expression"),
        ('[kinds.work]\nnouns = ["(?i)film"]', "is not a regular expression"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(Error, match=r"rules\.toml") as raised:
        settings_from(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rules", "missing.toml"], "no such file"),
        (["--method", "best"], "none of ranked, paper"),
        (["--method", "paper", "--threshold", "0.5"], "does not apply"),
    ],
)
def test_bad_options_stop_the_build_before_the_scan(cli, options, message):
    assert message in cli("build", "--dump", "sample", *options, code=1).stderr
    assert not Path(".imagenet-wiki").exists()
