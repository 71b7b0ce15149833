"""The JSON Schemas of the wire. `python -m tests.deploy.schemas` writes them."""

import json
from pathlib import Path
from typing import get_args

from pydantic.json_schema import GenerateJsonSchema

from moot import registry
from moot_protocols.acl import Content, Envelope
from moot_protocols.model import as_text
from moot_protocols.record import Charter, Record

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"
KINDS = [content.model_fields["kind"].default for content in get_args(Content)]


class Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False  # it would only repeat the key

    def field_is_required(self, field, total):
        """A message's `kind` has a default in Python alone."""
        inner = field["schema"].get("schema", {})
        is_kind = inner.get("type") == "literal" and inner["expected"] in ([kind] for kind in KINDS)
        return is_kind or super().field_is_required(field, total)

    def function_before_schema(self, schema):
        """Only in YAML may a name look like a number."""
        if schema["function"]["function"] is as_text:
            return {"type": "string"}
        return super().function_before_schema(schema)

    def generate(self, schema, mode="validation"):
        return {"$schema": self.schema_dialect} | super().generate(schema, mode)


def generated():
    models = {"envelope": Envelope, "charter": Charter, "record": Record}
    models |= {f"{name}-move": registry.protocol(name).move for name in registry.protocol_names()}
    return {
        FOLDER / f"wire-{name}.json": model.model_json_schema(schema_generator=Generator)
        for name, model in models.items()
    }


if __name__ == "__main__":
    for path, schema in generated().items():
        path.write_text(json.dumps(schema, indent=2) + "\n")
