"""Every registered adapter is complete, so that forgetting a part fails here and not on a user's machine."""

import importlib
import inspect
from pathlib import Path

import pytest

from aios_hooks.clients import protocol, registry
from aios_hooks.gateway.caller import command_line
from aios_hooks.guard.secret_names import is_secret_file

PARTS = {
    "": protocol.Traits,
    ".dialect": protocol.Dialect,
    ".transcript": protocol.TranscriptReader,
    ".history": protocol.History,
    ".wiring": protocol.Wiring,
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("client", registry.CLIENTS)
def test_each_part_of_an_adapter_follows_its_protocol(client, part):
    module = importlib.import_module(f"aios_hooks.clients.{client}{part}")
    for name, kind in inspect.get_annotations(PARTS[part]).items():
        assert isinstance(getattr(module, name), getattr(kind, "__origin__", kind)), name
    for name, method in vars(PARTS[part]).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            arguments = inspect.signature(getattr(module, name)).parameters
            assert len(arguments) == len(inspect.signature(method).parameters) - 1, name


def test_every_adapter_folder_is_registered():
    folders = Path(registry.__file__).parent.glob("*/__init__.py")
    assert sorted(path.parent.name for path in folders) == sorted(registry.CLIENTS)


@pytest.mark.parametrize("client", registry.CLIENTS)
def test_a_clients_model_is_never_taken_for_a_person(client, monkeypatch):
    for traits in registry.adapters():
        for name in traits.SHELL_VARIABLES:
            monkeypatch.delenv(name, raising=False)
    assert not command_line().model
    monkeypatch.setenv(registry.adapter(client).SHELL_VARIABLES[0], "1")
    assert command_line().model


@pytest.mark.parametrize("client", registry.CLIENTS)
def test_the_guard_keeps_a_clients_login_secret_and_its_hooks_in_place(home, wire, client):
    traits = registry.adapter(client)
    assert all(is_secret_file(f"{home.path}{ending}") for ending in traits.SECRET_FILES)
    repo = wire(home.repo(), client=client)
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Wire")
    for target in (traits.SETTINGS, traits.SETTINGS.partition("/")[0]):
        assert "whether AIOS's hooks run" in repo.aios("guard", "explain", f"rm -r {target}", code=1).stdout
