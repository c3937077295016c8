"""Judges a saved report that is at hand as a document."""

from tfdoctor.api.saved import judge_saved
from tfdoctor.gather.saved.reports import load_saved


def judged(document):
    return judge_saved(load_saved("saved.json", document))
