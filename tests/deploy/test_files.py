"""The units and the container files, read but not run."""

import re
import shlex
from argparse import ArgumentParser
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from moot.commands import agent, referee
from tests.runtime.support import ROOT
from tests.servers import DEPLOY

COMPOSE = YAML(typ="safe").load(DEPLOY / "compose.yaml")
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def options_of(command, arguments):
    parser = ArgumentParser(allow_abbrev=False)
    command.arguments(parser)
    return parser.parse_args(arguments)


@pytest.mark.parametrize("role, command", [("referee", referee), ("agent", agent)])
def test_a_unit_runs_a_real_command_on_the_credentials_that_it_loads(role, command):
    unit = (DEPLOY / "systemd" / f"moot-{role}@.service").read_text().replace("\\\n", "")
    program, name, *arguments, extra = shlex.split(re.search("ExecStart=(.*)", unit)[1])
    assert (Path(program).name, name, extra) == ("moot", role, "$MOOT_OPTIONS")
    state = re.search("StateDirectory=(.*)", unit)[1]
    assert options_of(command, arguments).out.startswith(f"%S/{state}/")
    assert set(re.findall(r"%d/(\S+)", unit)) == set(re.findall("LoadCredential=(.*?):", unit))


def test_an_agents_unit_names_its_key_in_a_folder_that_can_take_the_input_log():
    """The log goes beside the key, and systemd's folder of credentials is read-only."""
    unit = (DEPLOY / "systemd" / "moot-agent@.service").read_text()
    key, state = re.search(r"--key (\S+)", unit)[1], re.search("StateDirectory=(.*)", unit)[1]
    assert str(Path(key).parent) == f"%S/{state}"
    assert re.search("ExecStartPre=(.*)", unit)[1].split()[1:] == ["-sf", "%d/key", key]


def test_compose_runs_a_real_command_on_the_files_that_it_mounts():
    service = COMPOSE["services"]["referee"]
    name, *arguments = service["command"]
    options = options_of(referee, arguments)
    assert name == "referee"
    assert {options.ca_file, options.password_file} == {
        f"/run/secrets/{secret}" for secret in service["secrets"] if secret in COMPOSE["secrets"]
    }
    mounted = {volume.split(":")[1] for volume in service["volumes"]}
    assert mounted == {
        *options.files,
        *(str(Path(p).parent) for p in (options.journal, options.out)),
    }


def test_compose_builds_stages_of_the_dockerfile():
    stages = re.findall(r"^FROM \S+ AS (\w+)", DOCKERFILE, re.M)
    for service in COMPOSE["services"].values():
        build = service["build"]
        assert (DEPLOY / build["context"] / build["dockerfile"]).samefile(DEPLOY / "Dockerfile")
        assert build["target"] in stages


def test_a_build_is_given_just_what_the_dockerfile_copies():
    copies = re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.M)
    sources = {source for line in copies for source in line.split()}
    assert all((ROOT / source).exists() for source in sources)
    assert sources == set(re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.M))


def test_every_variable_that_is_set_for_prosody_is_one_that_it_reads():
    read = set(re.findall(r"ENV_(\w+)", (DEPLOY / "prosody.cfg.lua").read_text()))
    assert read == set(re.findall(r"^(\w+)=", (DEPLOY / "prosody.env").read_text(), re.M))
    in_image = re.findall(r"ENV (MOOT_\w+)", DOCKERFILE)
    assert read >= {*COMPOSE["services"]["prosody"]["environment"], *in_image}
