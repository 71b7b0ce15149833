// The verdict and its explanation. Each unindented line is a heading over the lines below it.

const FEW_LINES = 40; // a longer explanation starts with all but its first part folded

function drawVerdict(page) {
  const { ending, moves } = page.timeline;
  if (!ending) return fill(byId("verdict"), awaitedVerdict(page));
  const lines = ending.explanation ?? [];
  const parts = [];
  for (const line of lines) {
    if (line.rows) parts.push({ table: line, lines: [] });
    else if (line.startsWith(" ") && parts.length) parts.at(-1).lines.push(line);
    else parts.push({ heading: line, lines: [] });
  }
  const first = parts.find((part) => part.lines.length);
  const drawPart = (part) => {
    if (part.table) return verdictTable(part.table);
    if (!part.lines.length) return el("p.reason", linked(page, part.heading, moves.length));
    const details = el(
      "details.reason",
      el("summary", part.heading),
      part.lines.map((line) => explanationLine(page, line)),
    );
    details.open = lines.length <= FEW_LINES || part === first;
    return details;
  };
  fill(byId("verdict"), [
    el("h2.headline", ending.brokenOff ? stoppedAfter(moves.length) : ending.headline),
    ending.caveat && el("p.caveat", ending.caveat),
    [ending.refusal, ending.faults].flat().map((fault) => fault && el("p.alert", fault)),
    parts.map(drawPart),
  ]);
}

function verdictTable({ columns, rows }) {
  const row = (cells) => el("tr", tableCells("td", cells, columns));
  return el("table.results", el("thead", el("tr", tableCells("th", columns, columns))), el("tbody", rows.map(row)));
}

function awaitedVerdict(page) {
  if (!page.live?.verdict) return [el("p.empty", "The verdict comes when the run ends.")];
  const skip = () => {
    page.visit(page.timeline.moves.length);
    page.showTab("why");
  };
  return [
    el("p.empty", "The run has ended. Its verdict follows the last move."),
    button("toggle", "skip", skip, "Skip to the verdict"),
  ];
}

function stoppedAfter(count) {
  return `Stopped ${count ? `after move ${count}` : "before the first move"}; no verdict.`;
}

// The explanation is of the final state, so its links lead there.
function explanationLine(page, line) {
  const { moves } = page.timeline;
  const text = line.trimStart();
  const [, id, sentence] = text.match(/^(\d+)\. (.*)$/s) ?? [];
  const move = moves[id - 1];
  const paragraph = move
    ? el("p.said", moveLink(page, move.id, id, moves.length), " ", el("span.words", spoken(page, sentence, move.by)))
    : el("p", linked(page, text, moves.length));
  paragraph.style.setProperty("--depth", (line.length - text.length) / 2 - 1);
  return paragraph;
}
