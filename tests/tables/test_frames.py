"""pandas and polars frames, with their types."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from logitbook.tables import TableError, fit_table
from tests.tables.samples import AGE, CHANGE, CITY, ILL, PEER, answered, coefficients, note, peer

COLUMNS = {"age": AGE, "change": CHANGE, "city": CITY, "ill": ILL}
PANDAS, POLARS = pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS)
WARD, KNOWN = np.arange(120) % 3, np.arange(120) % 10 > 0
AGES = [age if known else None for age, known in zip(AGE.tolist(), KNOWN, strict=True)]


@pytest.mark.parametrize(
    "frame",
    [
        PANDAS,
        POLARS,
        PANDAS.convert_dtypes(),
        PANDAS.astype(object),
        PANDAS.astype({"city": "category", "age": "float32"}),
        PANDAS.sort_values("age").rename_axis("row"),
        POLARS.cast({"city": pl.Categorical, "age": pl.Float32, "change": pl.Decimal(10, 2)}),
    ],
    ids=["pandas", "polars", "nullable", "objects", "narrow", "sorted", "polars' narrow"],
)
def test_a_frame_gives_the_fit_of_its_file(frame):
    report = fit_table(frame, "ill")
    assert_allclose(coefficients(report), PEER.params, rtol=1e-7)
    assert_allclose(report.predict(POLARS[:, ::-1]).probabilities[:, 1], PEER.predict())
    assert len(report.predict().csv().splitlines()) == 121


@pytest.mark.parametrize(
    "frame",
    [
        PANDAS.assign(age=pd.array(AGES, "Float64")),
        {**PANDAS.to_dict("list"), "age": AGES},
        {**PANDAS.to_dict("list"), "age": np.ma.masked_array(AGE, ~KNOWN)},
        {
            **PANDAS.to_dict("list"),
            "city": [c if k else np.nan for c, k in zip(CITY, KNOWN, strict=True)],
        },
        PANDAS.assign(age=np.where(KNOWN, AGE, 999)),
        PANDAS.assign(city=np.where(KNOWN, CITY, None)),
        PANDAS.assign(ill=pd.Series(ILL, dtype="boolean").where(KNOWN)),
        PANDAS.assign(age=np.where(KNOWN, AGE.astype(str), ".")),
        POLARS.with_columns(age=pl.Series(AGES)),
        POLARS.with_columns(age=np.where(KNOWN, AGE, np.nan)),
    ],
    ids=[
        "NA",
        "list",
        "masked",
        "NaN among words",
        "999",
        "None",
        "boolean",
        "dots",
        "null",
        "NaN",
    ],
)
def test_every_kind_of_missing_value_leaves_its_row_out(frame):
    assert_allclose(coefficients(fit_table(frame, "ill")), peer(rows=KNOWN).params, rtol=1e-7)


@pytest.mark.parametrize(
    "frame",
    [
        PANDAS.assign(ward=pd.Categorical(WARD, categories=[2, 0, 7, 1])),
        POLARS.with_columns(ward=pl.Series(WARD.astype(str), dtype=pl.Enum(["2", "0", "1"]))),
    ],
    ids=["pandas", "polars"],
)
def test_a_category_of_codes_has_levels_in_its_own_order(frame):
    report = fit_table(frame, "ill")
    assert [term.label for term in report.terms[-2:]] == ["ward: 0 vs 2", "ward: 1 vs 2"]
    assert_allclose(coefficients(report), peer(WARD == 0, WARD == 1).params, rtol=1e-7)


def test_only_an_ordered_categorys_last_level_is_positive():
    labels = np.where(ILL, "high", "low")
    frames = [
        PANDAS.assign(ill=pd.Categorical(labels, ["low", "high"], ordered=True)),
        POLARS.with_columns(ill=pl.Series(labels, dtype=pl.Enum(["low", "high"]))),
        PANDAS.assign(ill=pd.Categorical(labels, ["low", "high"])),
    ]
    assert [fit_table(frame, "ill").positive for frame in frames] == ["high", "high", "low"]


def test_digits_kept_as_text_get_a_question():
    frame = PANDAS.assign(zip=(WARD + 10).astype(str))
    assert answered(frame, "ill", "categorical").terms[-1].level == "12"
    assert answered(frame, "ill", "numeric").terms[-1].level is None


@pytest.mark.parametrize("library", [pd, pl])
def test_dates_are_left_out_and_durations_are_numbers(library):
    minutes = np.arange(120) * 37 % 101 * 30
    waits = [datetime.timedelta(minutes=m) for m in minutes.tolist()]
    seen = [datetime.datetime(2024, 1, 1) + wait for wait in waits]
    report = fit_table(library.DataFrame(COLUMNS | {"seen": seen, "wait": waits}), "ill")
    assert "dates" in note(report, "left_out").message
    assert_allclose(coefficients(report), peer(minutes).params, rtol=1e-7)


def test_a_subject_in_the_index_is_a_cluster_even_with_a_long_number():
    frame = PANDAS.assign(subject=2**60 + np.arange(120) // 4, visit=WARD).set_index(
        ["subject", "visit"]
    )
    report = fit_table(frame, "ill")
    assert (report.clusters, report.design.names[-1]) == (30, "city = Zürich")


def test_single_precision_columns_that_add_up_are_dependent():
    a, b = (np.random.default_rng(k).normal(size=120).astype("float32") for k in (0, 1))
    report = fit_table(pd.DataFrame({"a": a, "b": b, "both": a + b, "ill": ILL}), "ill")
    assert note(report, "dependent").columns == ("both", "a", "b")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (PANDAS, {"sep": ";"}, "this is a data frame"),
        (PANDAS[:0], {}, "is empty"),
        (PANDAS.drop(columns="ill"), {}, 'no column "ill". It has age'),
        (PANDAS.assign(age=[np.inf, *AGE[1:]]), {}, 'row 0 has "inf"'),
        (POLARS.lazy(), {}, "collect"),
        ([AGE, ILL], {}, "not a list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(source, options, message):
    with pytest.raises(TableError, match=message):
        fit_table(source, "ill", **options)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_a_dictionary_of_columns_gives_the_fit_of_its_frame(form):
    columns = {name: form(values) for name, values in PANDAS.to_dict("list").items()}
    assert_allclose(coefficients(fit_table(columns, "ill")), PEER.params, rtol=1e-7)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({}, "is empty"),
        ({"ill": ILL, "age": AGE[:-1]}, "ill has 120, and age has 119"),
        ({"ill": ILL, "age": 40}, "age must be a flat list"),
        ({"ill": [0, 1], "age": [[1, 2], [3]]}, "age must be a flat list"),
    ],
)
def test_a_dictionary_that_is_no_table_says_why(columns, words):
    with pytest.raises(TableError, match=words):
        fit_table(columns, "ill")
