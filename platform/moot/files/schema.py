"""A JSON Schema for scenarios and written dialogues, for editors to check and complete them."""

from typing import Any

from pydantic.json_schema import models_json_schema

from moot import registry


def file_schema() -> dict[str, Any]:
    """One schema for every installed protocol; a file's `protocol` picks the part that applies."""
    names = registry.protocol_names()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Moot scenario or written dialogue",
        "type": "object",
        "anyOf": [{"required": ["protocol"]}, {"required": ["question"]}],
        "properties": {"protocol": {"enum": names}},
        "allOf": [{"if": _is_of(name), "then": {"$ref": f"#/$defs/{name}"}} for name in names],
        "$defs": {name: _schema_of(name) for name in names},
    }


def _is_of(name: str) -> dict[str, Any]:
    """A file that names no protocol is a deliberation."""
    required = [] if name == "deliberation" else ["protocol"]
    return {"properties": {"protocol": {"const": name}}, "required": required}


def _schema_of(name: str) -> dict[str, Any]:
    protocol = registry.protocol(name)
    models = protocol.terms, registry.brief_type(name), protocol.move
    references, parts = models_json_schema(
        [(model, "validation") for model in models], ref_template=f"#/$defs/{name}/$defs/{{model}}"
    )
    definitions = parts["$defs"]
    terms, brief, move = (references[model, "validation"]["$ref"] for model in models)
    written = definitions[move.rpartition("/")[2]]["properties"]
    written["act"]["enum"] = list(protocol.act_named)
    written.update({key: {} for key in ("id", *sorted(protocol.dialogue.ANNOTATIONS))})
    schema: dict[str, Any] = definitions.pop(terms.rpartition("/")[2])
    keys = schema["properties"]
    briefs = {
        "type": "object",
        "additionalProperties": {"anyOf": [{"$ref": brief}, {"type": "null"}]},
    }
    keys["agents"] = {
        "description": "In a scenario, each agent's brief; or a list of names.",
        "anyOf": [briefs, keys["agents"]],
    }
    keys["moves"] = {"type": "array", "items": {"$ref": move}}
    schema["required"].remove("protocol")
    return schema | {"$defs": definitions}
