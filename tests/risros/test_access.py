import inspect
import io
import pkgutil
from annotationlib import Format
from importlib import import_module

import pytest

import risros
from core.errors import UserError
from core.experiments.spec import Experiment
from core.filters import Filter
from core.progress import silent
from core.projects import Project, Role
from core.systems.choice import System
from core.translation.translators import Translator
from risros import (
    annotating,
    backups,
    browsing,
    experiments,
    gathering,
    lexicons,
    members,
    models,
    projects,
    retraining,
    sample,
    sharing,
    translating,
)
from risros.access import NOBODY, acting_as
from risros.retraining import Recipe
from tests import tiny
from tests.helpers import answer, details, exported, jsonl, work

OWNER, ANNOTATOR, VIEWER, STRANGER = (f"{name}@example.com" for name in ("o", "a", "v", "s"))


@pytest.fixture
def project(load):
    with acting_as(OWNER):
        project = load(jsonl(tiny.examples(30)), "a.jsonl")
        members.give(project, ANNOTATOR.upper(), Role.ANNOTATOR)
        members.give(project, VIEWER, Role.VIEWER)
    return project


def refused(message, action, *arguments):
    with pytest.raises(UserError, match=message):
        action(*arguments)


def taking_a_project():
    for found in pkgutil.iter_modules(risros.__path__):
        if found.name not in ("__main__", "access", "home"):
            module = import_module(f"risros.{found.name}")
            for name, function in inspect.getmembers(module, inspect.isfunction):
                signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
                parameters = list(signature.parameters.values())
                own = function.__module__ == module.__name__ and not name.startswith("_")
                if own and parameters and parameters[0].annotation is Project:
                    yield function, len(parameters) - 1


@pytest.mark.parametrize("who", [STRANGER, NOBODY])
def test_everything_that_takes_a_project_refuses_a_stranger(project, who):
    functions = list(taking_a_project())
    assert len(functions) > 60
    with acting_as(who):
        assert projects.every() == [] and projects.find("hotel") is None
        for function, others in functions:
            with pytest.raises(UserError, match="This is for the"):
                function(project, *[None] * others)


def test_each_role_may_do_its_own_work_and_no_more(project, load):
    first = details(project)[0]
    works = {
        VIEWER: [lambda: browsing.count(project, Filter()), lambda: exported(project)],
        ANNOTATOR: [
            lambda: answer(project, first),
            lambda: annotating.flag(project, first.id, "", "odd"),
            lambda: lexicons.edit(project, remove=["good"]),
            lambda: projects.start_job(project, "audit"),
        ],
        OWNER: [
            lambda: load("The bed was awful."),
            lambda: projects.start_job(project, "train"),
            lambda: models.activate(project, 0),
            lambda: members.give(project, STRANGER, Role.OWNER),
            lambda: projects.delete(project),
        ],
    }
    for rank, who in enumerate(works):
        for needed, actions in enumerate(works.values()):
            for action in actions:
                with acting_as(who):
                    if needed <= rank:
                        action()
                    else:
                        refused("owners|annotators", action)
    assert not projects.every()


def test_nobody_answers_in_another_name(project):
    with acting_as(ANNOTATOR):
        answer(project, details(project)[0], author=OWNER)
    assert details(project)[0].history[-1].author == ANNOTATOR


def test_a_project_keeps_an_owner_and_its_people_move_with_it(project, write):
    with acting_as(OWNER), pytest.raises(UserError, match="needs an owner"):
        members.give(project, OWNER, Role.VIEWER)
    backups.backup(project, out := io.BytesIO())
    copy = backups.restore(write(out.getvalue(), "b.risros"), "copy")
    assert members.every(copy) == {OWNER: "owner", ANNOTATOR: "annotator", VIEWER: "viewer"}


def test_nobody_creates_anything_without_signing_in(load):
    with acting_as(NOBODY), pytest.raises(UserError, match="not signed in"):
        load("The bed was awful.")


def test_each_person_has_a_sample_of_their_own(tiny_models):
    for who in (OWNER, VIEWER):
        with acting_as(who):
            assert [sample.open_sample()] == projects.every()


@pytest.mark.parametrize("typed", ["{0}", "secret.jsonl", "./secret.jsonl", "../gone", "~", ""])
def test_a_typed_path_is_never_read(project, write, typed, monkeypatch):
    secret = write(jsonl(tiny.examples(30, 1)), "secret.jsonl")
    monkeypatch.chdir(secret.parent)
    typed = typed.format(secret)

    def experiment(**fields):
        gathering.gather(Experiment.checked({"kind": "search", "train": ["hotel"]} | fields))

    attempts = [
        lambda: experiment(test=[typed]),
        lambda: experiment(systems=[f'"{typed}"']),
        lambda: experiment(systems=[f"bilstm-crf vectors={typed}"]),
        lambda: experiment(systems=[f"xlm-r lexicon={typed}"]),
        lambda: experiment(space={"encoder": f"xlm-r,{typed}"}),
        lambda: retraining.start(project, Recipe(System(typed))),
        lambda: retraining.start(project, Recipe(System("xlm-r"), (typed,))),
        lambda: retraining.start(project, Recipe(System("xlm-r", {"lexicon": typed}))),
        lambda: translating.start(project, "new", Translator(typed)),
        lambda: lexicons.start_translating(project, Translator(typed)),
    ]
    with acting_as(OWNER):
        for attempt in attempts:
            refused("no typed paths|no project called", attempt)


def test_uploads_and_hub_models_are_allowed_but_not_other_people_s_projects(project, load, starter):
    load(jsonl(tiny.examples(30, 1)), "b.jsonl", "theirs")
    with acting_as(OWNER):
        retraining.start(project, Recipe(System("full", {"encoder": "FacebookAI/roberta-base"})))
        with pytest.raises(UserError, match="no project called theirs"):
            retraining.start(project, Recipe(System("xlm-r"), ("theirs",)))
        upload = projects.keep(project, "more.jsonl", jsonl(tiny.examples(9, 2)).encode())
        with pytest.raises(UserError, match="no typed paths"):
            retraining.start(project, Recipe(System("xlm-r"), (f"{upload.parent}/../../../x",)))
        retraining.start(project, Recipe(System(str(starter)), (str(upload),)))
    work()
    assert len(models.versions(project)) == 2


def test_an_experiment_is_its_maker_s_while_they_are_in_its_projects(project):
    plan = Experiment.checked({"kind": "describe", "train": ["hotel"]})
    with acting_as(VIEWER):
        experiments.save("mine", plan, gathering.gather(plan))
        assert experiments.names() == ["mine"]
    experiments.run("mine", silent)
    members.give(project, VIEWER, None)
    for who in (VIEWER, OWNER):
        with acting_as(who):
            assert experiments.names() == []
            for action in (experiments.results, experiments.start, experiments.delete):
                refused("not yours|no experiment", action, "mine")


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"email": "Ann@Example.com", "email_verified": True}, "ann@example.com"),
        ({"email": "kim@team.example"}, "kim@team.example"),
        ({"email": "ann@example.com", "email_verified": False}, None),
        ({"email": "ann@example.com", "email_verified": "false"}, None),
        ({"email": "bob@example.com"}, None),
        ({"email": "eve@x.example@team.example"}, None),
        ({"email": "eve@notteam.example"}, None),
        ({"email": "\u212aim@team.example"}, None),
        ({}, None),
    ],
)
def test_who_may_enter(claims, admitted):
    assert (
        sharing.SignIn("", "", "", "", "ann@example.com, @team.example").admitted(claims)
        == admitted
    )


def test_only_this_machine_is_served_without_sign_in(monkeypatch):
    sharing.check_address("::1")
    for address in ("0.0.0.0", None):
        refused("Set up sign-in", sharing.check_address, address)
    monkeypatch.setenv("RISROS_URL", "https://risros.example")
    refused("Set RISROS_OIDC_ISSUER", sharing.sign_in)
