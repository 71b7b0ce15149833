// Plays the listed moves one by one, and leaves time to read each.

const GLANCE_MS = 900;
const CHARACTER_MS = 25;
const LONGEST_MS = 4000;
const WAITING_MS = 100; // between looks for the next move of a live run
const UNHURRIED_MOVES = 50; // further behind a live run than this, the pace quickens in proportion
const SEATED_MS = 600; // a player's page catches up within this time, however far behind it is

class Playback {
  timer = null;

  constructor(page) {
    this.page = page;
  }

  get isOn() {
    return this.timer !== null;
  }

  start() {
    const { page } = this;
    if (page.timeline.ending && page.neighbour(1) === page.timeline.step) page.go(0);
    this.#wait(WAITING_MS);
    this.#announce();
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = null;
    this.#announce();
  }

  #announce() {
    byId("play").setAttribute("aria-pressed", this.isOn);
    this.page.address.update();
  }

  #wait(ms) {
    clearTimeout(this.timer);
    // A step waits while a button is down, and that click may stop the playback.
    const timer = setTimeout(() => this.page.press.after(() => this.timer === timer && this.#step()), ms);
    this.timer = timer;
  }

  #step() {
    const { page } = this;
    const { timeline } = page;
    const next = page.neighbour(1);
    const moved = next !== timeline.step;
    if (moved) page.go(next);
    if (timeline.ending && page.neighbour(1) === next) this.stop();
    else this.#wait(moved ? this.#readingTime() : WAITING_MS);
  }

  #readingTime() {
    const { move, moves, step, ending } = this.page.timeline;
    if (this.page.seat) return SEATED_MS / Math.max(1, moves.length - step);
    const hurry = ending ? 1 : Math.max(1, (moves.length - step) / UNHURRIED_MOVES);
    return Math.min(GLANCE_MS + CHARACTER_MS * move.text.length, LONGEST_MS) / hurry;
  }
}
