// Keeps the reader's place in the address, as "#move=18", or "#move=34&show=4" with move 4 in sight.
// A report whose address has no move opens on the verdict.

const ADDRESS_DELAY_MS = 150; // browsers refuse to change the address as fast as a key repeats
const HAS_ADDRESS = location.protocol !== "about:"; // a notebook's frame has none

class Address {
  constructor(page) {
    this.page = page;
    addEventListener("popstate", ({ state }) => this.#goBack(state));
  }

  get fields() {
    return new URLSearchParams(location.hash.slice(1));
  }

  // Goes to the place that the address names, and says whether the dialogue has that place.
  follow() {
    const { page } = this;
    const [step, shown] = ["move", "show"].map((name) => parseInt(this.fields.get(name)));
    if (!page.timeline.opening || !(step <= page.timeline.moves.length)) return false;
    page.visit(step);
    if (page.timeline.moves[shown - 1]) page.locate(shown);
    return true;
  }

  // So that Back returns here, from the link that the reader is about to follow.
  remember() {
    if (!HAS_ADDRESS) return;
    this.#write();
    history.pushState(null, "");
  }

  #goBack(state) {
    const { page } = this;
    if (!this.follow()) {
      if (page.timeline.ending) page.go(page.timeline.moves.length);
      else page.playback.start();
    }
    if (state?.tab || !location.hash) page.showTab(state?.tab ?? "why");
  }

  update() {
    if (!HAS_ADDRESS) return;
    clearTimeout(this.timer);
    const { hash } = location; // an address that the reader gives in the meantime is kept
    this.timer = setTimeout(() => location.hash === hash && this.#write(), ADDRESS_DELAY_MS);
  }

  // A page that is playing names no move, so that a reload goes on following a live run.
  #write() {
    const { timeline, focus, playback, live } = this.page;
    if (!timeline.opening) return; // a live page has yet to follow the address that it was given
    const { fields } = this;
    const { tab } = document.body.dataset;
    fields.delete("move");
    fields.delete("show");
    if (!playback.isOn && (live || tab !== "why")) {
      fields.set("move", timeline.step);
      if (focus !== timeline.step) fields.set("show", focus);
    }
    history.replaceState({ tab }, "", Object.assign(new URL(location), { hash: fields }));
  }
}
