// The list of moves, and how any sentence on the page is formatted.

const AGENT_COLOURS = 8;
const NOTE_SIGNS = { gained: "+", lost: "−", thought: "*", fault: "!" };

function agentName(page, name) {
  return el(`b.agent.a${page.timeline.opening.agents.indexOf(name) % AGENT_COLOURS}`, name);
}

// A sentence that starts with its speaker's name, or with "ann's stand-in".
// Any reasons are set apart from the claim.
function spoken(page, text, speaker) {
  const named = speaker && text.startsWith(speaker);
  const rest = named ? text.slice(speaker.length) : text;
  const split = rest.indexOf(", because ") + 1 || rest.length;
  return [named && agentName(page, speaker), rest.slice(0, split), el("span.reasons", rest.slice(split))];
}

// Leads to a move as it stood at `step`, which by default is the current one.
function moveLink(page, id, text, step) {
  if (!page.timeline.moves[id - 1]) return text;
  return button("link", `link ${id}`, () => (page.address.remember(), page.locate(id, step)), text);
}

// Text in which each "move 12" leads to that move.
function linked(page, text, step) {
  return text
    .split(/\b(move \d+)\b/)
    .map((part, index) => (index % 2 ? moveLink(page, Number(part.slice(5)), part, step) : part));
}

function quotation(move) {
  return move.say && el("q.say", move.say);
}

function consequences(move) {
  return move.remarks?.map((remark) => el("span.tag", remark));
}

class MoveList {
  column = byId("move-list");
  window = new Window("moves", () => this.draw());

  constructor(page) {
    this.page = page;
    for (const id of ["search", "speaker", "kind"]) {
      byId(id).addEventListener("input", () => {
        this.window.end = 0;
        this.draw();
        this.reveal();
      });
    }
  }

  begin(opening) {
    byId("speaker").append(...opening.agents.map((name) => new Option(printable(name), name)));
  }

  // Hiding the passes does not count as a filter, since it is the default.
  get isFiltered() {
    return Boolean(byId("search").value.trim() || byId("speaker").value) || byId("kind").value === "turning";
  }

  // The moves that the filters let through. Stepping and playing visit only these.
  listed() {
    const { moves, notes, notices } = this.page.timeline;
    if (printing) return moves;
    const [speaker, kind] = [byId("speaker").value, byId("kind").value];
    const matters = (move) =>
      move.turning ||
      notices.has(move.id) ||
      (kind === "spoken" && (!move.routine || notes.has(move.id)));
    const kept = moves.filter((move) => (kind === "all" || matters(move)) && (!speaker || move.by === speaker));
    return search(byId("search").value, kept, (move) => this.words(move));
  }

  // All that a move's row shows, in either form.
  words({ id, text, otherText, say, remarks }) {
    const { notes, notices } = this.page.timeline;
    const noted = notes.get(id)?.map((note) => `${note.agent} ${note.text}`);
    return [id, text, otherText, say, remarks, noted, notices.get(id)].flat().join("\n");
  }

  uncover(move) {
    if (this.listed().includes(move)) return;
    byId("search").value = byId("speaker").value = "";
    byId("kind").value = move.routine ? "all" : "spoken";
  }

  draw() {
    const { timeline } = this.page;
    const listed = this.listed();
    const focus = Math.max(0, listed.findLastIndex((move) => move.id <= this.page.focus));
    fill(this.column, [
      this.notes(0),
      this.notices(0),
      this.window.draw(listed, focus, (move) => this.row(move)),
      !listed.length && el("p.empty", timeline.moves.length ? "No move matches." : "No moves."),
      this.stop(timeline.ending),
    ]);
  }

  reveal() {
    const { timeline, focus } = this.page;
    if (timeline.atEnd && focus === timeline.step) {
      this.column.scrollTop = this.column.scrollHeight;
    } else {
      const rows = [...this.column.querySelectorAll(".move")];
      reveal(this.column, rows.findLast((row) => row.dataset.id <= focus) ?? rows[0]);
    }
  }

  row(move) {
    const { page } = this;
    const { step } = page.timeline;
    const when = move.id === step ? "current" : move.id > step ? "ahead" : "";
    const sentence = el("span.sentence", spoken(page, move.text, move.by));
    const row = button(
      `move.${when}.${move.routine || move.hidden ? "quiet" : ""}.${move.id === page.focus ? "focus" : ""}`,
      `move ${move.id}`,
      () => page.visit(move.id),
      el("span.id", String(move.id)),
      el("span.words", sentence, quotation(move), consequences(move), this.notes(move.id)),
    );
    row.dataset.id = move.id;
    return [row, move.newStage && el("p.stage", move.stage), this.notices(move.id)];
  }

  notices(after) {
    return this.page.timeline.notices.get(after)?.map((text) => el("p.alert.notice", text));
  }

  notes(after) {
    return this.page.timeline.notes.get(after)?.map(({ kind, agent, text }) =>
      el(`span.note.${kind}`, `${NOTE_SIGNS[kind]} ${agent} ${text}`),
    );
  }

  stop(ending) {
    if (!ending || ending.finished) return null;
    return el("p.alert", ending.refusal ?? "The dialogue stops here, not finished.");
  }
}
