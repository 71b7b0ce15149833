// The panel that replaces the Verdict tab on a page of `moot host` until the end: whose move it is, a
// player's form and brief, and who is here.

const RECENT_MOVES = 6;

class Seat {
  status = null;
  link = Object.assign(el("p.alert", "The connection is lost. Trying again; your place is kept."), { hidden: true });
  heading = Object.assign(el("h2.headline"), { id: "whose", tabIndex: -1, ariaLive: "polite" });
  recent = el("div.recent");
  clock = Object.assign(el("p.clock"), { role: "timer", hidden: true });
  standing = el("div.overview");
  brief = el("div.steps");
  people = Object.assign(el("div"), { id: "people" });
  composer = new Composer(this);
  element = el("div.scroll", this.heading, this.clock, this.standing, this.recent, this.composer.element, this.brief, this.people);
  labels = [document.querySelector('#tabs [data-tab="why"]'), document.querySelector('#skips [data-tab="why"]')];

  constructor(page) {
    this.page = page;
    this.element.id = "seat";
    this.link.role = "alert";
    byId("why").prepend(this.element);
    document.querySelector("main").before(this.link);
    setInterval(() => this.#tick(), 250);
  }

  get isOpen() {
    return !this.page.timeline.ending;
  }

  async post(body) {
    try {
      const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
      const response = await fetch(`act${location.search}`, request);
      if (response.status === 413) return { refusal: "That is too long." };
      return response.ok ? await response.json() : { refusal: await response.text() };
    } catch {
      return { refusal: "The host cannot be reached. Try again: nothing is played twice." };
    }
  }

  showLink(isUp) {
    if (isUp && !this.link.hidden) this.composer.retry();
    this.link.hidden = isUp;
  }

  // After a move of one's own, the page follows the dialogue again.
  follow() {
    if (this.isOpen) this.page.playback.start();
  }

  update(status) {
    const isNewTurn = status.menu && status.menu.ticket !== this.composer.menu?.ticket;
    const hadFocus = this.element.contains(document.activeElement) || document.activeElement === document.body;
    this.status = status;
    this.due = Date.now() + 1000 * status.secondsLeft;
    this.#tick();
    this.composer.offer(status.menu);
    this.draw();
    this.drawBrief();
    if (!isNewTurn) return;
    this.element.scrollTop = 0;
    if (hadFocus) this.heading.focus({ preventScroll: true });
  }

  draw() {
    const { status, isOpen, page } = this;
    const isMine = isOpen && Boolean(status?.menu);
    const name = !isOpen ? "Verdict" : isMine ? "Your move" : status?.name ? "Your seat" : "Seats";
    const [tab, skip] = this.labels;
    document.body.classList.toggle("playing", isOpen);
    document.body.classList.toggle("my-move", isMine);
    fill(tab, [name]);
    fill(skip, [`Skip to ${name}`]);
    skip.dataset.to = isOpen ? "whose" : "verdict";
    byId("why").ariaLabel = isOpen ? name : "Verdict";
    if (!status || !isOpen) return;
    document.title = printable(`${isMine ? "Your move · " : ""}Moot: ${page.timeline.opening?.topic ?? ""}`);
    if (this.heading.textContent !== this.#whose()) fill(this.heading, [this.#whose()]);
    const { opening, moves } = page.timeline;
    fillOverview(this.standing, (moves.findLast((move) => move.standing) ?? opening)?.standing);
    const recent = this.#recentMoves();
    const isCrowded = isMine && recent.length > 0; // the form must start on a phone's first screen
    fill(this.recent, [this.#conditions(), recent, isCrowded && el("small", `As things stand: ${status.menu.outcome}`)]);
    (isCrowded ? this.brief : this.recent).before(this.standing);
    fill(this.people, [el("p.label", "People"), el("ul", status.people.map((person) => this.#person(person)))]);
  }

  #whose() {
    const { name, menu, awaited } = this.status;
    if (menu) return `Your move, ${name}.`;
    if (awaited) return `Waiting for ${awaited}.`;
    return this.page.timeline.opening ? "The others are moving." : "Waiting for everyone to open their link.";
  }

  #tick() {
    this.clock.hidden = this.status?.secondsLeft === undefined;
    if (this.clock.hidden) return;
    const left = Math.max(0, Math.ceil((this.due - Date.now()) / 1000));
    this.clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left in this turn`;
  }

  #conditions() {
    const { name, people, staysPassed } = this.status;
    return [
      people.some((person) => person.name === name && person.isAbsent) &&
        el("p.caveat", "The host has handed your seat to its strategy, and can give it back."),
      staysPassed && [
        el("p.caveat", "You stay passed until something new is said."),
        button("secondary", "wake", () => this.post({ wakes: true }), "Ask me at my next turn"),
      ],
    ];
  }

  // So that a player on a phone need not change tabs to see what to answer.
  #recentMoves() {
    const { moves, notices } = this.page.timeline;
    const recent = moves.filter((move) => !move.routine || notices.has(move.id - 1)).slice(-RECENT_MOVES);
    const own = recent.findLastIndex((move) => move.by === this.status.name);
    return recent.slice(Math.max(0, own)).map((move) => [
      this.page.moves.notices(move.id - 1),
      el("p", el("span.id", String(move.id)), spoken(this.page, move.text, move.by), quotation(move)),
    ]);
  }

  #person({ name, isHere, isAbsent }) {
    const state = isAbsent ? "played by its strategy" : isHere ? "here" : "not connected";
    const order = async () => {
      const { refusal } = await this.post({ name, is_absent: !isAbsent });
      if (refusal) this.people.append(el("p.alert", refusal));
    };
    const label = isAbsent ? `Give the seat back to ${name}` : `Let the strategy play ${name}`;
    return el(
      "li",
      el("span.words", el("b", name), " ", el(`span.status.${isHere && !isAbsent ? "in" : ""}`, state)),
      this.status.isHost && button("secondary", `hand ${name}`, order, label),
    );
  }

  drawBrief() {
    const { page, status } = this;
    if (!status?.brief || !this.isOpen) return;
    const sections = () =>
      el("div.brief", status.brief.map(([title, lines]) => [el("p.label", title), el("ul", lines.map((line) => el("li", line)))]));
    const title = [el("span.title", "Your brief"), el("span.tag.private", "private")];
    fill(this.brief, [
      status.brief.length > 0 && page.folds.card("own", "brief", true, title, sections),
      page.timeline.opening && page.tables.minds(),
    ]);
  }
}
