// The connection to a live run. Given `onLink`, it outlasts a break and resumes where it was.

const RETRY_MS = 1000;
const SILENCE_MS = 25_000; // the server sends something every ten seconds

class Stream {
  received = 0;

  constructor(listeners) {
    this.listeners = listeners;
    this.#open();
  }

  #open() {
    const { onEvents, onStatus, onLink } = this.listeners;
    this.source = new EventSource(`events${location.search}${this.received ? `&after=${this.received}` : ""}`);
    this.source.onopen = () => onLink?.(true);
    this.source.onerror = () => this.#break();
    this.source.addEventListener("status", ({ data }) => onStatus(JSON.parse(data)));
    this.source.onmessage = ({ data }) => {
      const events = JSON.parse(data);
      this.received += events.length;
      if (events.at(-1)?.type === "end") this.#close();
      else this.#expectMore();
      if (events.length) onEvents(events);
    };
    this.#expectMore();
  }

  // A phone that changes networks is not told that its connection has gone.
  #expectMore() {
    clearTimeout(this.timer);
    if (this.listeners.onLink) this.timer = setTimeout(() => this.#break(), SILENCE_MS);
  }

  #close() {
    clearTimeout(this.timer);
    this.source.close();
  }

  #break() {
    const { onLost, onLink } = this.listeners;
    this.#close();
    if (!onLink) return onLost();
    onLink(false);
    this.timer = setTimeout(() => this.#open(), RETRY_MS);
  }
}
