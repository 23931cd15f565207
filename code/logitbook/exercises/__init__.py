"""Exercises that check a reader's answer: a module for each chapter, on four kinds of checker."""

from logitbook.exercises.base import Exercise, Verdict
from logitbook.exercises.coding import Coding, Mistake
from logitbook.exercises.derivation import Derivation
from logitbook.exercises.questions import Number, Prediction

__all__ = ["Coding", "Derivation", "Exercise", "Mistake", "Number", "Prediction", "Verdict"]
