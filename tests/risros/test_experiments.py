import pytest

from core.errors import UserError
from core.experiments import runs
from core.experiments.spec import Experiment
from core.progress import silent
from core.projects import JobState
from risros import experiments, gathering, home, projects
from tests import tiny
from tests.helpers import jsonl, work


def corpus(count, seed):
    """Sentences that no other seed gives."""
    found = tiny.examples(count, seed)
    return [tiny.Example(f"{e.text[:-1]} {seed}x{n}.", e.targets) for n, e in enumerate(found)]


@pytest.fixture
def files(write):
    sizes = {"train": 60, "test": 30, "dev": 20, "other": 40}
    return {
        name: str(write(jsonl(corpus(size, seed)), f"{name}.jsonl"))
        for seed, (name, size) in enumerate(sizes.items())
    }


@pytest.fixture
def quick(encoder):
    return f"bilstm-crf vectors={encoder} epochs=1 hidden=4"


@pytest.fixture
def performed(monkeypatch):
    done, perform = [], runs.perform
    monkeypatch.setattr(
        runs, "perform", lambda run, *rest: (perform(run, *rest), done.append(run))[0]
    )
    return done


def saved(**fields):
    plan = Experiment.checked({"seeds": 1} | fields)
    experiments.save("trial", plan, gathering.gather(plan))
    return "trial"


def run(**fields):
    experiments.run(saved(**fields), silent)
    return experiments.results("trial")


def test_a_comparison_has_spread_a_test_and_files(files, starter, quick):
    systems = [quick, str(starter)]
    found = run(
        kind="compare", train=[files["train"]], test=[files["test"]], systems=systems, seeds=2
    )
    scores, against, differing = found.tables.values()
    assert list(scores["System"]) == systems and "F1 ±" in scores
    assert against["Difference"][0] == pytest.approx(scores["F1"][1] - scores["F1"][0])
    assert against["p"][0] < 0.01 and len(differing)
    written = dict(experiments.files("trial", found))
    assert written["chart.svg"].startswith(b"<svg") and {"table-1.tex", "table-2.csv"} < set(
        written
    )


def test_test_sentences_never_reach_training_and_are_reported(files, write, quick, performed):
    leaky = write(jsonl([*corpus(60, 0), *corpus(30, 1)[:7]]).replace("The", "THE"), "leaky.jsonl")
    found = run(kind="compare", train=[str(leaky)], test=[files["test"]], systems=[quick])
    assert "7 of the 67 sentences" in found.notes[0] and len(performed[0].examples) == 60


def test_a_curve_is_nested_with_and_without_auxiliary_data(files, quick, performed):
    given = {"train": [files["train"]], "auxiliary": [files["other"]], "systems": [quick]}
    table = run(kind="curve", sizes=[10, 20, 999], **given).tables["Scores"]
    assert list(table["Sentences"]) == [10, 20, 48] * 2
    assert [len(item.examples) for item in performed] == [10, 20, 48, 50, 60, 88]
    assert performed[1].examples[:10] == performed[0].examples
    assert not set(performed[2].examples) & set(performed[2].tests["test"])


def test_a_transfer_matrix_trains_on_equal_amounts(files, quick, performed):
    sources = [files[name] for name in ("train", "other", "test")]
    table = run(kind="transfer", train=sources, systems=[quick]).tables["Scores"]
    assert table.shape == (5, 4) and list(table["Trained on"][-2:]) == [
        "All, mixed",
        "The others, mixed",
    ]
    assert {len(item.examples) for item in performed} == {24}


@pytest.mark.parametrize(
    ("space", "trials", "count"),
    [({"optimiser": "sgd, adam", "batch": "8,16"}, None, 4), ({"dropout": "0.1..0.5"}, 7, 7)],
)
def test_a_search_tries_on_dev_and_tests_only_the_best(
    files, quick, performed, space, trials, count
):
    given = {name: [files[name]] for name in ("train", "dev", "test")}
    tried, best = run(
        kind="search", systems=[quick], space=space, trials=trials, **given
    ).tables.values()
    assert [list(item.tests) for item in performed] == [["dev"]] * count + [["test"]]
    assert tried["F1"].is_monotonic_decreasing and len(best) == 1
    experiments.run("trial", silent)
    assert len(performed) == count + 1


def test_a_description_counts(write):
    examples = [tiny.example("The front desk was great .", **{"front desk": "positive"})] * 2
    paths = [str(write(jsonl(examples[:n]), f"{n}.jsonl")) for n in (1, 2)]
    found = run(kind="describe", train=paths)
    counts = found.tables["Counts"].set_index("Measure")["2.jsonl"]
    assert list(
        counts[["Sentences", "Words", "Unique words", "Targets", "Mean target length"]]
    ) == [*("2", "12", "6", "2", "2.0")]
    assert found.notes == ["2 sentences of 2.jsonl are in 1.jsonl."]


@pytest.mark.parametrize("layout", ["{label}\t{text}", '"{text}";{label}'])
def test_label_and_text_files_compare_lexicons(write, encoder, layout):
    rows = [layout.format(label=e.implied_label() or "none", text=e.text) for e in corpus(150, 0)]
    path = write("\n".join(["Text;Label"] * (";" in layout) + rows), "graded.csv")
    words = "".join(
        f"{w}{n or ''}\t{p}\n" for p, ws in tiny.OPINIONS.items() for w in ws for n in range(9)
    )
    lists = write(words, "right.txt"), write("monday\tpositive\ntrain\tnegative", "wrong.txt")
    systems = [
        *(f"lexicon lexicon={p}" for p in lists),
        f"mtl lexicon={lists[0]} vectors={encoder} epochs=1",
    ]
    found = run(kind="compare", train=[str(path)], systems=systems)
    scores, _, confusions, *_ = found.tables.values()
    assert scores["Macro-F1"][0] > scores["Macro-F1"][1] + 20
    assert list(scores["Held-out words"].notna()) == [False, False, True]
    assert not confusions.set_index("Gold").sum(axis=1).any()


def test_a_crash_loses_no_finished_run(files, quick, performed):
    name = saved(kind="compare", train=[files["train"]], systems=[quick], seeds=3)

    def crash(stage, done):
        if stage.startswith("Run 3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        experiments.run(name, crash)
    assert "3 runs, 2 of them finished" in str(experiments.estimate_of(name))
    assert experiments.results(name) is None
    experiments.start(name)
    work()
    assert [item.seed for item in performed] == [0, 1, 2] and experiments.results(name)
    assert experiments.job_of(name).state is JobState.DONE


def test_it_keeps_its_sentences_until_their_project_is_deleted(load, quick):
    project = load(jsonl(corpus(30, 0)), "a.jsonl")
    name = saved(kind="describe", train=["hotel"])
    load(jsonl(corpus(5, 1)), "b.jsonl")
    assert experiments.run(name, silent).tables["Counts"]["hotel"][0] == "30"
    with pytest.raises(UserError, match="other settings or sentences"):
        saved(kind="describe", train=["hotel"])
    projects.delete(project)
    assert not list(home.experiments().glob("*/*"))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"train": ["nowhere"]}, "no project or file called"),
        ({"seeds": 0}, "'seeds' will not do"),
        ({"systems": ["full epoks=3"]}, "Its settings are"),
        ({"systems": ["bow"]}, "has no sentence labels"),
        ({"kind": "transfer"}, "two or more sources"),
        ({"kind": "search"}, "needs settings to vary"),
        ({"kind": "search", "space": {"epochs": "a..b"}}, "is no range"),
    ],
)
def test_a_faulty_experiment_is_refused_before_it_is_kept(files, fields, message):
    with pytest.raises(UserError, match=message):
        saved(**{"kind": "compare", "train": [files["train"]]} | fields)
    assert experiments.names() == []


def test_a_name_cannot_leave_the_folder(files):
    plan = Experiment(kind="describe", train=[files["train"]])
    with pytest.raises(UserError, match="Name the experiment"):
        experiments.save("../out", plan, gathering.gather(plan))


def test_a_projects_own_test_set_is_tested_on_and_not_trained_on(load, quick, performed):
    load(jsonl(corpus(20, 0)), "a.jsonl")
    load(jsonl(corpus(9, 1)), "b.jsonl", as_test=True)
    run(kind="compare", train=["hotel"], systems=[quick])
    assert set(performed[0].examples) == set(corpus(20, 0))
    assert performed[0].tests["test"] == corpus(9, 1)
