// The topic, the badges that say what kind of page this is, and the outcome.

function drawHeader({ timeline: { opening, ending }, live, seat }) {
  if (opening) {
    document.title = printable(`Moot: ${opening.topic}`);
    fill(byId("protocol"), [opening.protocol]);
    fill(byId("topic"), [opening.topic]);
  }
  fill(byId("badges"), [
    live && !ending && liveBadge(live),
    opening?.private && !seat && el("span.tag.private", "private"),
    opening?.seenBy && el("span.tag.private", seat ? `you are ${opening.seenBy}` : `as ${opening.seenBy} saw it`),
  ]);
  byId("skip").hidden = !live?.verdict;
  if (!ending) return;
  const outcome = ending.brokenOff ? "no verdict" : [!ending.finished && "so far: ", ending.outcome];
  fill(byId("outcome"), [el("small", outcomeLabel(ending)), outcome]);
  const tone = ending.refusal || !ending.finished ? "stopped" : ending.decided ? "decided" : "";
  Object.assign(byId("outcome"), { hidden: false, className: tone });
}

function liveBadge({ verdict, isLinked }) {
  if (verdict) return el("span.tag", "replay");
  return isLinked ? el("span.tag.live", "live") : el("span.status.out", "not connected");
}

function outcomeLabel({ brokenOff, refusal, finished, caveat }) {
  if (brokenOff) return "Stopped";
  if (refusal) return "Stopped by a refused move";
  if (!finished) return "Not finished";
  return caveat ? "Outcome, as far as heard" : "Outcome";
}
