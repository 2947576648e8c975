const mounted = new WeakMap();

function mount(parent, data) {
  const state = el("span", { class: "saved", role: "status" });
  const error = el("p", { class: "error", role: "alert", hidden: true });
  const showState = () => {
    if (state.textContent !== outbox.state) state.textContent = outbox.state;
    error.hidden = !outbox.errors.length;
    if (error.dataset.count === `${outbox.errors.length}`) return;
    error.dataset.count = outbox.errors.length;
    const dismiss = () => ((outbox.errors = []), showState());
    error.replaceChildren(`Not saved: ${[...new Set(outbox.errors)].join(" ")} `, el("button", { onclick: dismiss }, "Dismiss"));
  };
  const outbox = data.project ? new Outbox(data.project, showState) : null;
  if (data.mode === "hidden") return { outbox };
  const view = data.mode === "queue" ? new Queue(outbox) : new List(outbox);
  const sample = (polarity, sure, text) => highlight({ polarity, sure }, text);
  const legend = el("div", { class: "legend", hidden: data.legend === false },
    sample("positive", null, "praised"), sample("negative", null, "criticised"),
    data.neutral !== false && sample("neutral", null, "neutral"),
    el("span", {}, "Dashed: suggested by the model, and stronger when surer."), outbox && state);
  parent.append(el("div", { class: "risros" }, error, data.mode === "list" && outbox ? [legend, view.root] : [view.root, legend]));
  return { outbox, view };
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data));
  const { outbox, view } = mounted.get(parentElement);
  if (outbox) {
    outbox.send = (batch) => setStateValue("outbox", batch);
    outbox.receive(data.received);
  }
  if (view) {
    view.trigger = (request) => setTriggerValue("request", request);
    view.update(data);
  }
  return () => outbox?.close();
}
