import doctest
import inspect
import json
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab.models import options

pytestmark = pytest.mark.rough

PYTHON_PAGE = Path(__file__).resolve().parents[2] / "docs" / "python.md"


@pytest.fixture(scope="module")
def fit():
    return rifflelab.fit(patterns_from("amateur", 40), name="me")


def premo(under, **settings):
    answer = rifflelab.trick("premo", under, riffles=4, trials=2000, **settings)
    return answer.rates[0][4], answer.cautions


def test_every_public_name_loads_and_is_documented():
    for name in rifflelab.__all__:
        assert callable(getattr(rifflelab, name))
        assert re.search(rf"`{name}\b", PYTHON_PAGE.read_text())


@pytest.mark.parametrize("name", rifflelab.__all__)
def test_every_parameter_is_explained_and_no_other(name):
    public = getattr(rifflelab, name)
    taken = inspect.signature(public.__init__ if name == "Refusal" else public).parameters
    sections = re.findall(r"^(?:Args|Attributes):\n((?: +.*\n)+)", inspect.getdoc(public), re.M)
    explained = re.findall(r"^    \**(\w+): \S+ \S", "".join(sections), re.M)
    assert set(taken) - {"self"} <= set(explained)
    if inspect.isfunction(public):
        assert explained == list(taken)


@pytest.mark.parametrize("name", ["the package", *rifflelab.__all__])
def test_the_example_in_each_docstring_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = getattr(rifflelab, name, rifflelab).__doc__
    example = doctest.DocTestParser().get_doctest(text, {"rifflelab": rifflelab}, name, None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize(
    ("function", "group"),
    [
        *((function, options.ShuffleOptions) for function in ("trick", "mix", "deal")),
        ("trick", options.TrickOptions),
        ("mix", options.ProofOptions),
        ("deal", options.DeckOptions),
        ("deal", options.TableOptions),
    ],
)
def test_each_option_of_a_group_is_a_keyword_that_reaches_it(function, group, monkeypatch):
    class ReachedError(Exception):
        pass

    def receive(*arguments, **keywords):
        raise ReachedError(inspect.signature(group).bind(*arguments, **keywords).arguments)

    taken = inspect.signature(getattr(rifflelab, function)).parameters
    # `mix` alone takes several routines, and hands them on beside the group.
    alike = [each for each in fields(group) if (function, each.name) != ("mix", "routine")]
    for each in alike:
        assert (taken[each.name].default, taken[each.name].annotation) == (each.default, each.type)
    monkeypatch.setattr(options, group.__name__, receive)
    given = {each.name: f"the {each.name}" for each in alike}
    with pytest.raises(ReachedError) as reached:
        getattr(rifflelab, function)("premo", **given)
    assert {key: reached.value.args[0][key] for key in given} == given


def test_catching_a_refusal_loads_no_numerical_library():
    script = "import rifflelab, sys; rifflelab.Refusal; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_documented_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PYTHON_PAGE.read_text(), re.DOTALL):
        exec(example, names)
    assert "biased" in names["both"].to_frame()["name"].tolist()


def test_a_model_of_ones_own_is_fitted_ranked_and_used():
    class Biased(rifflelab.RiffleModel):
        name = "biased"
        priors = {"lean": (0.0, 1.5)}  # noqa: RUF012

        def switch_log_odds(self, drop):
            return drop.gsr_log_odds + self["lean"] * np.where(drop.from_top, 1, -1)

    fit = rifflelab.fit(patterns_from(Biased(lean=0.5), 40, cards=20), extra_models=[Biased])
    assert fit.best == "biased"
    assert fit.estimate().model["lean"] == pytest.approx(0.5, abs=0.25)
    assert 0 < rifflelab.mix(fit, riffles=5).to_frame()["lower"][0] < 1
    with pytest.raises(rifflelab.Refusal, match="Only the built-in models"):
        rifflelab.save(fit, "never-written.json")


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ("TBBT", "list of patterns"),
        ([], "no patterns"),
        (["TBBT", "LRRL"], r"patterns\[1\] holds 'L'"),
        (["TBBT", "TBBTT"], r"patterns\[1\] has 5 cards"),
        (["TB"], "4 to 520"),
    ],
)
def test_bad_patterns_are_refused_by_place(patterns, message):
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.fit(patterns)


def test_a_saved_model_gives_the_same_answer_with_the_same_interval(fit, tmp_path):
    path = tmp_path / "a:b.json"
    rifflelab.save(fit, path)
    assert path.stat().st_size < 20_000
    assert premo(f"file:{path}") == premo(fit)

    resaved = json.dumps(json.loads(path.read_text()), indent=4).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(resaved.encode(encoding))
        assert premo(f"file:{path}") == premo(fit)


def test_a_model_file_whose_keys_were_sorted_keeps_its_meaning(fit, tmp_path):
    path = tmp_path / "me.json"
    rifflelab.save(fit, path)
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert premo(f"file:{path}") == premo(fit)


def test_a_model_file_of_version_1_still_opens():
    estimate = rifflelab.load(f"file:{Path(__file__).parent / 'model-v1.json'}")
    assert (estimate.cards, estimate.riffles, estimate.model.name) == (52, 40, "hands")
    assert estimate.uncertainty.root.shape == (15, 15)
    assert estimate.model.table(52).packet_shares()[0] == pytest.approx(0.602449, abs=1e-6)


def test_another_deck_size_is_flagged_as_extrapolation(fit):
    assert "extrapolation" in premo(fit, cards=60)[1][-1]
    assert "extrapolation" not in " ".join(premo(fit, cards=52)[1])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved.update(version=3, unheard_of=1), "version 3.*Upgrade"),
        (lambda saved: saved.update(model="elbows"), "'elbows' is not one of"),
        (lambda saved: saved["coefficients"].popitem(), "the coefficients of hands are"),
        (lambda saved: saved["coefficients"].update(drift=float("nan")), "drift"),
        (lambda saved: saved["uncertainty"]["root"].popitem(), "one row and one column"),
        (lambda saved: saved.clear(), "not a rifflelab model file"),
    ],
)
def test_a_damaged_model_file_is_refused_with_the_cause(fit, tmp_path, damage, message):
    path = tmp_path / "me.json"
    rifflelab.save(fit, path)
    saved = json.loads(path.read_text())
    damage(saved)
    path.write_text(json.dumps(saved))
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.load(f"file:{path}")


def test_saving_overwrites_only_a_model_file(fit, tmp_path):
    model, riffles = tmp_path / "me.json", tmp_path / "riffles.txt"
    riffles.write_text("TBBT")
    rifflelab.save("dealer", model)
    rifflelab.save(fit, model)
    assert rifflelab.load(f"file:{model}").riffles == 40
    with pytest.raises(rifflelab.Refusal, match="exists and is not a model file"):
        rifflelab.save(fit, riffles)
    assert riffles.read_text() == "TBBT"


def test_a_misspelt_law_is_refused_rather_than_left_as_gsr():
    with pytest.raises(rifflelab.Refusal, match=r"switch_logodds would never.*switch_log_odds"):

        class Misspelt(rifflelab.RiffleModel):
            def switch_logodds(self, drop):
                return 1.0


def test_one_extra_model_needs_its_list():
    with pytest.raises(rifflelab.Refusal, match=r"extra_models=\[RiffleModel\]"):
        rifflelab.fit(["TBBT"], extra_models=rifflelab.RiffleModel)


def test_a_notebook_shows_an_answer_as_a_table_with_its_cautions():
    few = rifflelab.fit(patterns_from("gsr", 3, cards=12), name="<me>")
    shown = rifflelab.trick("premo", few, riffles=2, trials=200)._repr_html_()
    assert "<table" in shown
    assert "Caution: &lt;me&gt; has only 3 riffles" in shown
    assert "<me>" not in shown


def test_a_fit_shows_in_a_notebook_as_its_models_and_cautions_with_its_name_as_text():
    shown = rifflelab.fit(patterns_from("gsr", 2, cards=8), name="<b>")._repr_html_()
    assert "<td>clump</td>" in shown
    assert "Caution: " in shown
    assert "<b>" not in shown


def test_a_printed_answer_is_its_frame_and_then_its_cautions():
    answer = rifflelab.mix(routine="uniform", cards=5)
    assert str(answer).startswith(f"{answer.to_frame()}\nCaution: `uniform` stands for")
