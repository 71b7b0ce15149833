// The verdict: its overview, which comes as HTML, and its explanation, in which each unindented
// line is a heading over the lines below it.

const FEW_LINES = 40; // a longer explanation starts with all but its first part folded

// The only markup that the page takes. It is made by `overview.py`, which escapes users' text.
function fillOverview(element, html = "") {
  if (element.shown !== html) element.innerHTML = element.shown = html;
}

function drawVerdict(page) {
  const { ending, moves } = page.timeline;
  if (!ending) fill(byId("overview"), [el("p.empty", "The verdict comes after the last move.")]);
  else if (!ending.brokenOff) fillOverview(byId("overview"), ending.overview);
  else fill(byId("overview"), [el("h2.headline", stoppedAfter(moves.length)), el("p.alert", ending.brokenOff)]);
  for (const paragraph of byId("overview").querySelectorAll("p:not([class])")) {
    fill(paragraph, linked(page, paragraph.textContent, moves.length));
  }
  const lines = ending?.explanation ?? [];
  byId("detail").hidden = !lines.length;
  if (ending?.hasNoOverview) byId("detail").open = true;
  fill(byId("explanation"), explanation(page, lines));
}

// How things stood at the current move of a run, until its verdict is shown.
function drawStanding({ timeline: { ending, standing, standingAt, step } }) {
  byId("standing").hidden = Boolean(ending) || !standing;
  fill(byId("standing").firstChild, [standingAt < step ? `After move ${standingAt}` : "So far"]);
  fillOverview(byId("standing").lastElementChild, standing);
}

function explanation(page, lines) {
  const parts = [];
  for (const line of lines) {
    if (line.startsWith(" ") && parts.length) parts.at(-1).lines.push(line);
    else parts.push({ heading: line, lines: [] });
  }
  const first = parts.find((part) => part.lines.length);
  return parts.map((part) => {
    if (!part.lines.length) return el("p.reason", linked(page, part.heading, page.timeline.moves.length));
    const details = el(
      "details.reason",
      el("summary", part.heading),
      part.lines.map((line) => explanationLine(page, line)),
    );
    details.open = lines.length <= FEW_LINES || part === first;
    return details;
  });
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
