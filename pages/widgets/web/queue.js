/** One sentence at a time from a prefetched queue, so that answering never waits for the server. */
class Queue {
  mode = "queue";

  constructor(outbox) {
    this.outbox = outbox;
    this.editor = new Editor(this);
    this.message = el("p", { class: "finished" });
    this.backButton = el("button", { onclick: () => this.back() }, "Back");
    this.empty = el("div", { class: "editor", tabindex: 0 }, this.message, this.backButton);
    this.empty.onkeydown = (event) => keyOf(event) === "B" && this.back();
    this.root = el("div", {}, this.editor.root, this.empty);
  }

  update(data) {
    const fresh = data.session !== this.data?.session;
    this.data = data;
    if (fresh) {
      this.current = null;
      this.ahead = [];
      this.behind = data.earlier.toReversed().map((item) => this.outbox.applied(item));
      this.done = new Set(this.outbox.messages().filter((m) => m.kind === "answer").map((m) => m.sentence));
    }
    if (this.current) this.editor.fillIn(data.items.find((item) => item.id === this.current.id));
    else this.advance(fresh);
  }

  advance(takeFocus) {
    const next = this.ahead.pop() ?? this.data.items.find((item) => !this.done.has(item.id));
    this.show(next, takeFocus);
  }

  show(item, takeFocus) {
    const hadFocus = this.root.matches(":focus-within");
    this.current = item;
    this.editor.root.hidden = !item;
    this.empty.hidden = Boolean(item);
    this.backButton.hidden = !this.canGoBack();
    const more = this.data.waiting || this.outbox.waiting.size;
    this.message.textContent = more ? "Finding the next sentences…" : this.data.finished;
    if (item) this.editor.open(item);
    if (takeFocus || hadFocus) (item ? this.editor.root : this.empty).focus({ preventScroll: true });
  }

  answered(item) {
    this.done.add(item.id);
    this.behind = [...this.behind.filter((other) => other.id !== item.id), { ...item, version: null }].slice(-200);
    this.advance();
  }

  canGoBack = () => this.behind.length > 0;

  back() {
    if (!this.canGoBack()) return;
    if (this.current) this.ahead.push(this.editor.item);
    this.show(this.behind.pop(), true);
  }

  recut(old, parts) {
    this.done.add(old.id);
    this.ahead.push(...parts.toReversed());
    this.advance();
  }
}
