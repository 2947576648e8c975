const RESEND_MS = 2500;

/** Actions that the server has not confirmed, each under its own key in the browser's storage. */
class Outbox {
  constructor(project, onChange) {
    this.prefix = `risros:${project}:`;
    this.onChange = onChange;
    this.waiting = new Map();
    this.errors = [];
    this.clock = 0;
    this.sentAt = 0;
    const stored = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    const messages = stored.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
    for (const message of messages.sort((a, b) => a.at - b.at)) this.waiting.set(message.key, { message });
    this.timer = setInterval(() => this.flush(), 500);
  }

  add(fields, then) {
    this.clock = Math.max(Date.now(), this.clock + 1);
    const key = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    const message = { ...fields, key, at: this.clock };
    this.waiting.set(key, { message, then });
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(message));
    } catch {
      // Storage is full or forbidden. The action still waits in memory, and shows as unsaved.
    }
    this.flush();
  }

  /** One batch is on its way at a time, since each new value would restart the server's run. */
  flush() {
    if (this.waiting.size && this.send && Date.now() - this.sentAt > RESEND_MS) {
      this.sentAt = Date.now();
      this.send({ messages: this.messages(), at: this.sentAt });
    }
    this.onChange();
  }

  receive(received) {
    for (const [key, result] of Object.entries(received)) {
      const entry = this.waiting.get(key);
      if (!entry) continue;
      this.waiting.delete(key);
      localStorage.removeItem(this.prefix + key);
      this.sentAt = 0;
      if (result.error) this.errors.push(result.error);
      entry.then?.(result);
    }
    this.flush();
  }

  messages = () => [...this.waiting.values()].map((entry) => entry.message);

  /** A sentence as it will be once what is waiting has been saved. */
  applied(item) {
    for (const message of this.messages().filter((m) => m.sentence === item.id)) {
      if (message.kind === "flag") item = { ...item, note: message.note };
      if (message.kind !== "answer" || message.status !== "reviewed") continue;
      const targets = message.targets.map(([start, end, polarity]) => {
        return { start: start - item.start, end: end - item.start, polarity, sure: null };
      });
      const label = message.label ? { name: message.label, sure: null, given: true } : item.label;
      item = { ...item, targets, label, near: [], rivals: [], status: "reviewed" };
    }
    return item;
  }

  get state() {
    const [oldest] = this.messages();
    if (!oldest) return "All saved";
    if (Date.now() - oldest.at < 2 * RESEND_MS) return "Saving…";
    return `${this.waiting.size} not saved yet, but kept in this browser`;
  }

  close = () => clearInterval(this.timer);
}
