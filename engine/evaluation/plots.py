"""The pictures of `ringo evaluate --report`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from engine.evaluation.growth import Growth
from engine.evaluation.metrics import in_range, is_extreme, mean
from engine.evaluation.splits import Split
from engine.evaluation.trials import Trial
from engine.taste import CONFIDENCES

ACROSS = 4
FEWEST_IN_A_POINT = 10


def draw_report(
    folder: Path, split: Split, trials: Mapping[str, Trial], growths: Mapping[str, Growth]
) -> None:
    _errors(split, trials).savefig(folder / "errors.png")
    _calibration(split, trials).savefig(folder / "calibration.png")
    _community_size(growths).savefig(folder / "community-size.png")


def _figure(title: str, width: float = 11, height: float = 4.5) -> Figure:
    figure = Figure((width, height), dpi=130, layout="constrained")
    figure.suptitle(title)
    return figure


def _errors(split: Split, trials: Mapping[str, Trial]) -> Figure:
    """As the thesis draws them, with the extreme scores dark."""
    across, down = min(len(trials), ACROSS), -(-len(trials) // ACROSS)
    figure = _figure("Distribution of errors", 2.5 + 2.5 * across, 1.2 + 2.6 * down)
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    bins = np.linspace(-split.scale.span, split.scale.span, 42).tolist()
    extreme = is_extreme(split.scale, split.test.scores)
    for plot, (name, trial) in zip(grid, trials.items(), strict=False):
        errors = trial.forecasts.scores - split.test.scores
        answered = ~np.isnan(errors)
        plot.hist(errors[answered], bins, color="#a9c4de", label="all scores")
        plot.hist(errors[answered & extreme], bins, color="#1d3f63", label="extreme scores")
        plot.set(title=name, xlabel="predicted − actual")
    for plot in grid[len(trials) :]:
        plot.remove()
    figure.supylabel("held-out ratings", fontsize="medium")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _calibration(split: Split, trials: Mapping[str, Trial]) -> Figure:
    figure = _figure("Calibration")
    scores, ranges = figure.subplots(1, 2)
    truth, ends = split.test.scores, (split.scale.low, split.scale.high)
    width = 0.8 / len(trials)
    for place, (name, trial) in enumerate(trials.items()):
        said = trial.forecasts
        answered = np.flatnonzero(~np.isnan(said.scores))
        ranked = answered[said.scores[answered].argsort()]
        groups = np.array_split(ranked, np.clip(len(ranked) // FEWEST_IN_A_POINT, 1, 15))
        points = [(mean(said.scores[group]), mean(truth[group])) for group in groups]
        scores.plot(*zip(*points, strict=True), marker=".", label=name)
        held, levels = in_range(truth, said)[answered], np.arange(len(CONFIDENCES))
        shares = [mean(held[said.confidences[answered] == level]) for level in levels]
        ranges.bar(levels - 0.4 + (place + 0.5) * width, shares, width)
    scores.plot(ends, ends, "k:", linewidth=1)
    scores.set(title="Scores", xlabel="predicted", ylabel="mean actual score")
    ranges.axhline(0.8, color="k", linestyle=":", linewidth=1)
    ranges.set(title="80% ranges", xlabel="confidence", ylabel="scores within range", ylim=(0, 1))
    ranges.set_xticks(range(len(CONFIDENCES)), CONFIDENCES)
    ranges.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    return figure


def _community_size(growths: Mapping[str, Growth]) -> Figure:
    figure = _figure("Accuracy against community size")
    errors, answers = figure.subplots(1, 2)
    for name, growth in growths.items():
        rmses, shares = zip(*growth.values(), strict=True)
        errors.plot(list(growth), rmses, marker=".", label=name)
        answers.plot(list(growth), shares, marker=".")
    sizes = list(next(iter(growths.values())))
    for plot in (errors, answers):
        plot.set(xscale="log", xlabel="members")
        plot.set_xticks(sizes, [f"{size:,}" for size in sizes], rotation=45)
        plot.minorticks_off()
    errors.set_ylabel("RMSE of the answers given")
    answers.set(ylabel="answered", ylim=(0, 1.03))
    answers.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    return figure
