"""Averages, histograms and charts, made of the scores that one viewer's figures may rest on."""

from engine.tallies.charts import Chart, Standing, chart
from engine.tallies.scores import BATCH, Scores, Sight, Tallies
from engine.tallies.tally import Tally, tally

__all__ = ["BATCH", "Chart", "Scores", "Sight", "Standing", "Tallies", "Tally", "chart", "tally"]
