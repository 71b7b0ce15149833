// Feeds the page from a run. The verdict is held back until the page has shown the last move.

class Live {
  verdict = null; // the run's last event, while the page has yet to reach it
  isLinked = true;

  constructor(page) {
    this.page = page;
    const lost = { type: "end", brokenOff: "The connection to the run was lost." };
    const later = (action) => (value) => page.press.after(() => action(value));
    new Stream({
      onEvents: later((events) => this.#take(events)),
      onLost: later(() => this.#take([lost])),
      onStatus: later((status) => page.seat.update(status)),
      onLink: page.seat && later((isUp) => this.#showLink(isUp)),
    });
    byId("skip").addEventListener("click", () => {
      page.visit(page.timeline.moves.length);
      page.showTab("why");
    });
    page.playback.start();
  }

  #showLink(isUp) {
    this.isLinked = isUp;
    this.page.seat.showLink(isUp);
    drawHeader(this.page);
  }

  #take(events) {
    const { page } = this;
    const isFirst = !page.timeline.opening;
    if (events.at(-1).type === "end") this.verdict = events.pop();
    page.receive(events);
    if (isFirst && page.seat) page.go(page.timeline.moves.length);
    else if (isFirst) page.address.follow();
    if (this.verdict && (this.verdict.brokenOff || page.seat)) {
      if (page.playback.isOn) page.go(page.timeline.moves.length);
      this.#tell();
    }
    this.catchUp();
    page.draw();
  }

  catchUp() {
    if (this.page.timeline.atEnd) this.#tell();
  }

  #tell() {
    const { page, verdict } = this;
    if (!verdict) return;
    this.verdict = null;
    page.receive([verdict]);
    if (page.playback.isOn || verdict.brokenOff) page.showTab("why");
    page.playback.stop();
  }
}
