// Puts the parts together, and feeds them events from the file itself or from a live run.

const MANY_MOVES = 60; // past this, long sentences are cut short until they are chosen

class Page {
  timeline = new Timeline();
  focus = 0; // the move to keep in sight: the current one, unless the reader has asked for another
  live = null;
  seat = null; // on a page of `moot host`
  press = new Press();
  address = new Address(this);
  playback = new Playback(this);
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
    byId("formal").addEventListener("click", () => this.reword());
    prepareToPrint(this);
  }

  open(events) {
    this.showTab("why");
    this.receive(events);
    if (!this.address.follow()) this.go(this.timeline.moves.length);
  }

  watch() {
    if (document.body.matches(".hosted")) this.seat = new Seat(this);
    this.showTab(this.seat ? "why" : "state");
    this.live = new Live(this);
    this.receive([]);
  }

  receive(events) {
    for (const event of events) {
      this.timeline.add(event);
      if (event.type === "begin") this.moves.begin(event);
    }
    drawHeader(this);
    drawVerdict(this);
    drawStanding(this);
    this.seat?.draw();
  }

  reword() {
    this.timeline = this.timeline.reworded();
    byId("formal").setAttribute("aria-pressed", this.timeline.formal);
    this.receive([]);
    this.draw();
  }

  go(step, focus) {
    if (!this.timeline.opening) return;
    this.timeline.seek(step);
    this.focus = focus ?? this.timeline.step;
    this.live?.catchUp();
    this.draw();
    this.reveal();
  }

  // Goes to a move at the reader's request, and leaves the verdict, which is the same at every move.
  visit(step) {
    this.playback.stop();
    this.leaveWhy();
    this.go(step);
  }

  leaveWhy() {
    if (document.body.dataset.tab === "why") this.showTab("state");
  }

  // Shows a move in its tree or else in the list, as it stood at `step`, whatever filter hid it.
  locate(id, step = this.timeline.step) {
    const { timeline } = this;
    this.playback.stop();
    timeline.seek(id > step ? timeline.moves.length : step);
    const branch = timeline.branches.get(id);
    if (branch) this.trees.uncover(branch);
    else this.moves.uncover(timeline.moves[id - 1]);
    this.showTab(branch ? "state" : "moves");
    this.go(timeline.step, id);
  }

  // The listed move before or after the current one. If there is none: the current move while a
  // filter is on, and otherwise that end of the dialogue.
  neighbour(direction) {
    const { step, moves } = this.timeline;
    const listed = this.moves.listed();
    const found = direction < 0 ? listed.findLast(({ id }) => id < step) : listed.find(({ id }) => id > step);
    if (found) return found.id;
    if (this.moves.isFiltered) return step;
    return direction < 0 ? 0 : moves.length;
  }

  showTab(name) {
    document.body.dataset.tab = name;
    const tabs = [...byId("tabs").children];
    // On a wide screen the last tab holds the moves too.
    const own = tabs.find((tab) => tab.dataset.tab === name && getComputedStyle(tab).display !== "none") ?? tabs.at(-1);
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab === own);
    this.address.update();
    if (this.timeline.opening) this.reveal();
  }

  draw() {
    if (!this.timeline.opening) return;
    document.body.classList.toggle("long", this.timeline.moves.length > MANY_MOVES && !printing);
    this.moves.draw();
    drawStanding(this);
    fill(byId("panels"), [this.trees.draw(), this.tables.draw()]);
    if (!byId("panels").firstChild) fill(byId("panels"), [el("p.empty", "Nothing to show yet.")]);
    this.controls.draw();
    this.seat?.drawBrief();
  }

  reveal() {
    const panels = byId("panels");
    this.moves.reveal();
    const latest = `.branch[data-id="${this.trees.focus()}"]`;
    const marks = [".branch.focus", "tr.changed", ".table.changed h2", ".beliefs .changed", latest];
    const marked = marks.map((mark) => panels.querySelector(mark)).find(Boolean);
    if (marked) reveal(panels, marked);
    else this.#revealOutcome();
  }

  #revealOutcome() {
    const panels = byId("panels");
    const card = panels.querySelector(".card.chosen");
    if (card) panels.scrollTop += card.getBoundingClientRect().top - panels.getBoundingClientRect().top - 8;
  }
}

const page = new Page();
const events = JSON.parse(byId("events").textContent);
if (events) page.open(events);
else page.watch();
