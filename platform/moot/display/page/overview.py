"""The verdict at a glance as HTML, which a page holds or is sent. All of its text is escaped."""

from collections.abc import Iterable, Mapping, Sequence

from moot.display.page.chart import figure
from moot.display.page.markup import text
from moot_protocols.view import RULED_OUT, Block, Table

_TONES = {"chosen": "in", "leading": "in", RULED_OUT: "out"}
_SHORT = 16  # a cell of no more characters stays on one line
_PHONE = 44  # a table of no more characters across keeps its columns on a phone


def overview(blocks: Iterable[Block]) -> str:
    return "".join(map(_block, filter(None, blocks)))


def own_views(accounts: Mapping[str, Sequence[str]]) -> str:
    return "".join(
        f'<aside><h3>{text(agent)}\'s own view <span class="tag private">private</span></h3>'
        f"{overview(sentences)}</aside>"
        for agent, sentences in accounts.items()
    )


def _block(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{text(block)}</p>"
    return _table(block.without_empty_columns()) if isinstance(block, Table) else figure(block)


def _table(table: Table) -> str:
    caption = f"<caption>{text(table.title)}</caption>" if table.title else ""
    head = "".join(f"<th>{text(column)}</th>" for column in table.columns)
    body = "".join(f"<tr>{''.join(map(_cell, table.columns, row))}</tr>" for row in table.rows)
    width = sum(max(map(len, column)) for column in zip(*table.rows, strict=True))
    kind = "results" if width <= _PHONE and len(table.columns) <= 5 else "results stacked"
    if "Said" in table.columns:
        kind = "results sayings"
    return f'<table class="{kind}">{caption}<thead><tr>{head}</thead><tbody>{body}</table>'


def _cell(column: str, words: str) -> str:
    if column == "Result":
        return f'<td><span class="status {_TONES.get(words, "plain")}">{text(words)}</span></td>'
    kind = "short" if len(words) <= _SHORT else "long"
    return f'<td class="{kind}" data-column="{text(column)}">{text(words)}</td>'
