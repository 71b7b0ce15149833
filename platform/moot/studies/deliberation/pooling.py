"""The condition in which every agent starts with the beliefs of all."""

from typing import Any

from moot.files.scenario import load
from moot_protocols.logic import mentions
from moot_protocols.model import unknown


def knowledge(data: dict[str, Any], value: object) -> None:
    """Leave each agent its `own` beliefs, or give it the `pooled` beliefs of all.

    Secret beliefs are pooled too, since outcomes are judged on them, and every agent then keeps
    the secret. An option or the mutual goal stays a secret only of the agent that listed it: the
    others could not otherwise propose, rank or argue as they did before.
    """
    if value not in ("own", "pooled"):
        raise ValueError(unknown("knowledge", value, ("own", "pooled")))
    if value == "own":
        return
    scenario = load(data)
    # The written form has lists in place of blocks of text, and rules in place of their names.
    data.update(scenario.written())
    sections = data["agents"].values()
    beliefs = dict.fromkeys(belief for s in sections for belief in s.get("beliefs", ()))
    tables = [table for section in sections for table in section.get("tables", ())]
    options = [option for b in scenario.briefs.values() for option in getattr(b, "options", ())]
    literals = filter(None, (data.get("goal"), *options))
    public = {atom for literal in literals for atom in mentions(literal)}
    secrets = {atom for brief in scenario.briefs.values() for atom in brief.named_secrets} - public
    for name, section in data["agents"].items():
        section["beliefs"] = list(beliefs)
        section["tables"] = tables
        section["secret"] = sorted(secrets | scenario.briefs[name].named_secrets)
