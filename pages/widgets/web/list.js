/** Reviews with their targets. In a project, a click on a sentence opens the editor under it. */
class List {
  mode = "list";
  openId = null;

  constructor(outbox) {
    this.outbox = outbox;
    this.editor = outbox && new Editor(this);
    this.root = el("div", { class: "cards" });
    this.cards = new Map();
  }

  update(data) {
    this.data = data;
    this.root.classList.toggle("paired", Boolean(data.paired));
    const open = data.cards.flatMap((card) => card.sentences).find((item) => item.id === this.openId);
    if (open) this.editor.fillIn(open);
    else this.openId = null;
    this.render();
  }

  /** Only cards that changed are drawn again, so that focus and an open editor stay. */
  render() {
    const old = this.cards;
    this.cards = new Map();
    for (const card of this.data.cards) {
      const sentences = card.sentences.map((item) => this.outbox?.applied(item) ?? item);
      const open = sentences.some((item) => item.id === this.openId);
      const state = open ? `open ${this.openId}` : JSON.stringify([card, sentences]);
      const kept = old.get(card.id);
      this.cards.set(card.id, kept?.state === state ? kept : { state, node: this.card(card, sentences, open) });
    }
    const nodes = [...this.cards.values()].map((card) => card.node);
    for (const node of [...this.root.children]) if (!nodes.includes(node)) node.remove();
    nodes.forEach((node, n) => this.root.children[n] !== node && this.root.insertBefore(node, this.root.children[n]));
  }

  card(card, sentences, open) {
    const points = [...card.text];
    const stretches = sentences.map((item) => ({ item, start: item.start, end: item.start + [...item.text].length }));
    const gap = (start, end) => points.slice(start, end).join("");
    const body = withTargets(points.length, stretches, gap, ({ item }) => this.sentence(item));
    const details = el("details", {}, el("summary", {}, "Details"),
      el("dl", {}, card.cells.flatMap(([name, cell]) => [el("dt", {}, name), el("dd", {}, cell)])),
      this.data.deletes && el("button", { onclick: () => this.request("delete", card.id) }, "Delete this review"));
    return el("article", {},
      this.data.labels && el("div", { class: "facts" }, card.title && el("strong", { dir: "auto" }, card.title), card.facts.map((fact) => el("span", {}, fact)), details),
      el("p", { class: "review", dir: "auto" }, body),
      open && this.editor.root);
  }

  sentence(item) {
    const text = [...readOnly(item.text, item.targets, item.polar), labelTag(item.label)];
    if (!this.editor) return el("span", {}, text);
    const looks = ["sentence", item.status, item.dim && "dim", item.id === this.openId && "open", item.note != null && "flagged", item.rivals.length && "disputed"];
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), this.open(item));
    const onclick = () => getSelection().type !== "Range" && this.open(item);
    return el("span", { class: looks.filter(Boolean).join(" "), role: "button", tabindex: 0, "data-sentence": item.id, title: "Correct this sentence", onclick, onkeydown }, text);
  }

  open(item) {
    if (item.id === this.openId) return this.editor.focus();
    if (this.openId && this.editor.spans.changed) this.editor.save("reviewed");
    this.openId = item.id;
    this.editor.open({ ...item, version: null });
    this.render();
    this.editor.focus();
    this.editor.root.scrollIntoView({ block: "nearest" });
  }

  close() {
    const id = this.openId;
    this.openId = null;
    this.render();
    this.root.querySelector(`.sentence[data-sentence="${id}"]`)?.focus({ preventScroll: true });
  }

  answered = () => this.close();
  recut = () => this.close();

  request(kind, id) {
    this.close();
    this.trigger({ kind, id });
  }
}
