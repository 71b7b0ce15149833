// Puts the parts together, and feeds them events from the file itself or from a live run.

const PLAY_MS = 700;
const LIVE_MS = 200;
const MANY_MOVES = 60; // past this, long sentences are cut short until they are chosen

class Page {
  timeline = new Timeline();
  focus = 0; // the move to keep in sight: the current one, unless the reader has asked for another
  timer = null;
  live = "";
  folds = new Folds(() => this.draw());
  moves = new MoveList(this);
  trees = new Trees(this);
  tables = new Tables(this);
  controls = new Controls(this);

  constructor() {
    for (const tab of byId("tabs").children) {
      tab.addEventListener("click", () => this.showTab(tab.dataset.tab));
    }
    byId("outcome").addEventListener("click", () => this.showTab("why"));
    this.showTab("state");
  }

  receive(events) {
    for (const event of events) {
      this.timeline.add(event);
      if (event.type === "begin") this.moves.begin(event);
    }
    this.drawHeader();
    drawVerdict(this);
  }

  go(step) {
    if (!this.timeline.opening) return;
    this.timeline.seek(step);
    this.focus = this.timeline.step;
    this.draw();
    this.reveal();
  }

  // Shows where a move stands in the list and in its tree, without going back to its time.
  locate(id) {
    if (id > this.timeline.step) this.timeline.seek(this.timeline.moves.length);
    const branch = this.timeline.branches.get(id);
    if (branch) this.folds.chosen.set(`tree ${branch.tree.title}`, true);
    this.focus = id;
    this.pause().draw();
    this.showTab(branch ? "state" : "moves");
  }

  // The listed move before or after the current one, or else that end of the dialogue.
  neighbour(direction) {
    const { step, moves } = this.timeline;
    const listed = this.moves.listed();
    if (direction < 0) return listed.findLast((move) => move.id < step)?.id ?? 0;
    return listed.find((move) => move.id > step)?.id ?? moves.length;
  }

  // Agents outrun any reader, so a live page shows moves one by one and hurries when far behind.
  play() {
    const { timeline } = this;
    const following = this.live === "live" && !timeline.ending;
    if (timeline.atEnd && timeline.ending) this.go(0);
    const tick = () => {
      const hurry = following ? Math.floor((timeline.moves.length - timeline.step) / 8) : 0;
      if (!timeline.atEnd) this.go(Math.max(this.neighbour(1), timeline.step + hurry));
      if (timeline.atEnd && timeline.ending) this.pause();
    };
    this.pause().timer = setInterval(tick, following ? LIVE_MS : PLAY_MS);
    byId("play").setAttribute("aria-pressed", true);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    byId("play").setAttribute("aria-pressed", false);
    return this;
  }

  showTab(name) {
    document.body.dataset.tab = name;
    for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", tab.dataset.tab === name);
    if (this.timeline.opening) this.reveal();
  }

  draw() {
    if (!this.timeline.opening) return;
    document.body.classList.toggle("long", this.timeline.moves.length > MANY_MOVES);
    this.moves.draw();
    fill(byId("panels"), [this.trees.draw(), this.tables.draw()]);
    if (!byId("panels").firstChild) fill(byId("panels"), [el("p.empty", "Nothing to show yet.")]);
    this.controls.draw();
  }

  reveal() {
    const panels = byId("panels");
    this.moves.reveal();
    const marks = [".branch.focus", ".card.chosen .branch", "tr.changed"];
    reveal(panels, marks.map((mark) => panels.querySelector(mark)).find(Boolean));
  }

  drawHeader() {
    const { opening, ending } = this.timeline;
    if (opening) {
      document.title = printable(`Moot: ${opening.topic}`);
      fill(byId("protocol"), [opening.protocol]);
      fill(byId("topic"), [opening.topic]);
    }
    fill(byId("badges"), [
      !ending && this.live && el(`span.tag.${this.live === "live" ? "live" : "lost"}`, this.live),
      opening?.private && el("span.tag.private", "private"),
      opening?.seenBy && el("span.tag.private", `as ${opening.seenBy} saw it`),
    ]);
    if (ending?.outcome) {
      const label = ending.refusal ? "Stopped by a refused move" : ending.finished ? "Outcome" : "Not finished";
      fill(byId("outcome"), [el("small", label), !ending.finished && "so far: ", ending.outcome]);
      const tone = ending.refusal || !ending.finished ? "stopped" : ending.decided ? "decided" : "";
      Object.assign(byId("outcome"), { hidden: false, className: tone });
    }
  }

  watch() {
    const source = new EventSource(`events${location.search}`);
    this.live = "live";
    this.play();
    this.drawHeader();
    source.onmessage = ({ data }) => {
      this.receive(JSON.parse(data));
      this.draw();
      if (this.timeline.ending) source.close();
    };
    source.onerror = () => {
      source.close();
      this.live = "connection lost";
      this.drawHeader();
    };
  }
}

const page = new Page();
const events = JSON.parse(byId("events").textContent);
if (events) {
  page.receive(events);
  page.go(page.timeline.moves.length);
} else {
  page.watch();
}
