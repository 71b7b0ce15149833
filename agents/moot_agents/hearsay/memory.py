"""The private file in which an agent keeps hearsay and trust from one dialogue to the next."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from moot_agents.errors import BadFile
from moot_agents.storage import disk
from moot_protocols import Model, Name
from moot_protocols.logic import Formulas
from moot_protocols.logic.fields import Reading
from moot_protocols.model import first_cause

FORMAT = 1
MAX_BYTES = 10_000_000
_MARK = "moot_memory"


class Memory(Model):
    """The content of a memory file."""

    moot_memory: int
    """The version of the format. A file without it is never replaced."""
    agent: Name
    trust: dict[Name, Annotated[float, Field(ge=0, le=1)]]
    """For each party whose word has failed, the share that it has left of the brief's `trust`."""
    beliefs: dict[Name, dict[Name, Formulas]]
    """By who gave it, and then by kind: `says`, or in an exchange `has` and `wants`."""
    dialogues: tuple[str, ...]
    """The latest signed dialogues that have been counted."""

    @classmethod
    def of(cls, data: Any) -> "Memory":
        """Formulas stay as they were signed."""
        return cls.model_validate(data, context=Reading(is_record=True))


def read(file: str, agent: str) -> Memory:
    """An agent's memory, which is empty if there is no file yet. Raises `BadFile`."""
    path = Path(file)
    try:
        if not path.exists():
            if not path.parent.is_dir():
                raise BadFile(file, None, "there is no folder for this memory")
            return Memory(moot_memory=FORMAT, agent=agent, trust={}, beliefs={}, dialogues=())
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a memory is a file of at most {MAX_BYTES // 10**6} MB")
        return _checked(json.loads(path.read_bytes(), object_pairs_hook=_without_repeats), agent)
    except OSError as error:
        raise BadFile(file, None, str(error.strerror).lower()) from None
    except json.JSONDecodeError as error:
        line, cause = error.lineno, f"this is not JSON ({error.msg.lower().removesuffix(' at')})"
    except UnicodeDecodeError:
        line, cause = None, "this is not UTF-8 text"
    except RecursionError:
        line, cause = None, "this is nested too deep"
    except ValidationError as error:
        place = " > ".join(map(str, error.errors()[0]["loc"]))
        line, cause = None, f"under {place:.200}: {first_cause(error)}"
    except ValueError as error:
        line, cause = None, str(error)
    raise BadFile(file, line, f"{cause}; mend it, or name another file under `memory`")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two entries, and the next write would lose the other."""
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise ValueError(f'"{key:.100}" is given twice')
        entries[key] = value
    return entries


def _checked(data: Any, agent: str) -> Memory:
    if not isinstance(data, dict) or _MARK not in data:
        raise ValueError(f'this is not a memory, as it has no "{_MARK}"')
    if data[_MARK] != FORMAT:
        raise ValueError(f"this memory has format {data[_MARK]!r:.20}, and Moot reads {FORMAT}")
    if (memory := Memory.of(data)).agent != agent:
        raise ValueError(f"this is the memory of {memory.agent}, not of {agent}")
    return memory


def update(file: str, agent: str, change: Callable[[Memory], Memory]) -> None:
    """Change the file as it is now, since another dialogue may have written it meanwhile."""
    path = Path(file)
    try:
        with disk.locked(path.parent):
            data = change(read(file, agent)).written()
            content = f"{json.dumps(data, indent=2, ensure_ascii=False)}\n".encode()
            if len(content) > MAX_BYTES:
                raise BadFile(file, None, f"it would pass {MAX_BYTES // 10**6} MB")
            disk.write_private(path, content)
    except OSError as error:
        raise BadFile(file, None, str(error.strerror).lower()) from None
