"""The table for a paper: models by texts, with each model's gain over its own run on one text."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from imagenet_wiki.benchmarks.reports import labels
from imagenet_wiki.benchmarks.reports.baselines import best_row
from imagenet_wiki.benchmarks.reports.result import Result
from imagenet_wiki.benchmarks.reports.tables import Columns, Measure, format_gain, with_best_in_bold

# So many texts fit across a page with their gains. Further ones are set down the side instead.
_MAX_TEXTS_ACROSS = 3
# What stands where a model was not run on a text.
_NOT_RUN = "–"

# A model's name and a text's.
Position = tuple[str, str]


@dataclass(frozen=True)
class Grid:
    """The runs of one section, each at the position of its model and its text."""

    models: list[str]  # the worst first, as papers have them
    texts: list[str]  # Gains are over the first.
    runs: dict[Position, Result]

    @property
    def compares_texts(self) -> bool:
        """Tell whether some model was run on several texts."""
        return len(self.runs) > len(self.models)

    def table(self, measure: Measure) -> Columns:
        """Return the table of one measure. Each column of scores is followed by their gains."""
        scores = self._scores(measure)
        if len(self.texts) <= max(_MAX_TEXTS_ACROSS, len(self.models)):
            columns = {"model": self.models}
            lines = {text: [(model, text) for model in self.models] for text in self.texts}
        else:
            columns = {"text": self.texts}
            lines = {model: [(model, text) for text in self.texts] for model in self.models}
        for heading, positions in lines.items():
            columns[heading] = [scores.get(position, _NOT_RUN) for position in positions]
            gain_heading, gains = self._gains(positions, measure)
            # A heading must be unique, and a page does not show the spaces at its end.
            while gain_heading in columns:
                gain_heading += " "
            columns[gain_heading] = gains
        return columns

    def note(self) -> str:
        """Return the sentences that say how to read the table."""
        best = "The best model for each text" if len(self.models) > 1 else "The best text"
        note = (
            f"{best} is in bold. A gain is over the same model with {self.texts[0]}, on the "
            "classes that both runs cover, with a 95% interval paired by class."
        )
        retuned = [model for model in self.models if self._has_several_settings(model)]
        if retuned:
            note += f" The settings or code differ from text to text for: {'; '.join(retuned)}."
        texts_by_count = self._texts_by_seen_count()
        if len(texts_by_count) > 1:
            counts = (
                f"{count} with {' or '.join(texts)}" for count, texts in texts_by_count.items()
            )
            note += f" Classes trained on: {'; '.join(counts)}."
        return note

    def _scores(self, measure: Measure) -> dict[Position, str]:
        """Return each run's score as text, with the best of each text's, or of all, in bold."""
        rivals = defaultdict(list)
        for model, text in self.runs:
            rivals[text if len(self.models) > 1 else ""].append((model, text))
        scores: dict[Position, str] = {}
        for positions in rivals.values():
            cells = with_best_in_bold([self.runs[position] for position in positions], measure)
            scores |= zip(positions, cells, strict=True)
        return scores

    def _gains(self, positions: list[Position], measure: Measure) -> tuple[str, list[str]]:
        """Return the heading and the cells of these runs' gains. One of them counts the classes."""
        gains = []
        for model, text in positions:
            run = self.runs.get((model, text))
            baseline = self.runs.get((model, self.texts[0]))
            if run and baseline and run is not baseline:
                gains.append(run.difference(baseline, measure.name))
            else:
                gains.append(None)
        class_counts = {gain.classes for gain in gains if gain}
        if len(class_counts) == 1:
            return f"gain ({class_counts.pop()} classes)", list(map(format_gain, gains))
        cells = [f"{format_gain(gain)}, {gain.classes} classes" if gain else "" for gain in gains]
        return "gain", cells

    def _has_several_settings(self, model: str) -> bool:
        """Tell whether the runs that share this model's name differ in their settings or code."""
        setups = [run.setup for (name, _), run in self.runs.items() if name == model]
        return len({repr((setup.settings, setup.code)) for setup in setups}) > 1

    def _texts_by_seen_count(self) -> dict[int, list[str]]:
        """Return, for each number of classes that a run was trained on, the texts of such runs."""
        texts_by_count: dict[int, list[str]] = defaultdict(list)
        for (_, text), run in self.runs.items():
            texts = texts_by_count[run.records[0].seen_classes]
            if text not in texts:
                texts.append(text)
        return texts_by_count


def arrange(rows: list[Result], names: Mapping[str, str], preferred: list[Result]) -> Grid:
    """Arrange the rows by model and text, under the user's `names` where there are any.

    The text that gains are over is that of the `preferred` rows, or else class names, or else the
    one that the most models were run on. Of equals, it is the one that scores worst.
    """
    setups = [row.setup for row in rows]
    texts = labels.name_texts(setups, names)
    models = labels.name_models(setups, texts, names)
    runs = dict(zip(zip(models, texts, strict=True), rows, strict=True))
    if len(set(texts)) > _MAX_TEXTS_ACROSS:
        # In so large a table, a model with one text would be a long line of dashes.
        runs = {
            (model, text): row for (model, text), row in runs.items() if models.count(model) > 1
        }
    rows_by_model = defaultdict(list)
    rows_by_text = defaultdict(list)
    for (model, text), row in runs.items():
        rows_by_model[model].append(row)
        rows_by_text[text].append(row)

    def text_order(text: str) -> tuple[bool, bool, int, tuple[bool, float]]:
        """Return a sort key that puts first the text that gains should be over."""
        on_text = rows_by_text[text]
        is_preferred = any(row in preferred for row in on_text)
        is_names = [spec.text for spec in on_text[0].setup.inputs] == ["names"]
        # The more models were run on a text, the more of them get a gain.
        return not is_preferred, not is_names, -len(on_text), best_row(on_text).rank_key

    return Grid(
        models=sorted(rows_by_model, key=lambda model: best_row(rows_by_model[model]).rank_key),
        texts=sorted(rows_by_text, key=text_order),
        runs=runs,
    )
