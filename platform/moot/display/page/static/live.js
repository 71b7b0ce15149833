// Feeds the page from a run. Agents outrun any reader, so the verdict waits for the last move.

class Live {
  verdict = null; // the run's last event, while the page has yet to reach it

  constructor(page) {
    this.page = page;
    this.source = new EventSource(`events${location.search}`);
    this.source.onmessage = ({ data }) => {
      const events = JSON.parse(data);
      if (events.at(-1).type === "end") this.source.close();
      page.press.after(() => this.#take(events));
    };
    this.source.onerror = () => {
      this.source.close();
      const lost = { type: "end", brokenOff: true, faults: ["The connection to the run was lost."] };
      page.press.after(() => this.#take([lost]));
    };
    page.playback.start();
  }

  #take(events) {
    const { page } = this;
    const isFirst = !page.timeline.opening;
    if (events.at(-1).type === "end") this.verdict = events.pop();
    page.receive(events);
    if (isFirst) page.address.follow();
    if (this.verdict?.brokenOff) {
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
    if (page.playback.isOn) page.showTab("why");
    page.playback.stop();
  }
}
