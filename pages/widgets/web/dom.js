// The scripts in this folder are joined into one module, in the order that editor.py gives.

/** An element. Children are nodes or strings, so that no text is ever parsed as markup. */
function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

const confidenceOf = (target) =>
  target.sure == null ? "labelled by a person" : `suggested, ${Math.round(target.sure * 100)}% sure`;

/** A highlight. Its sign and its outline tell polarity and source without colour. */
function highlight(target, children, extra = "") {
  return el(
    "mark",
    {
      class: `${target.polarity} ${target.sure == null ? "given" : "suggested"} ${extra}`,
      style: `--sure: ${target.sure ?? 1}`,
      title: `${target.polarity}, ${confidenceOf(target)}`,
    },
    children,
  );
}

/** Text with targets marked. `plain` renders each stretch, and `marked` wraps a target's. */
function withTargets(length, targets, plain, marked = highlight) {
  const nodes = [];
  let at = 0;
  for (const target of [...targets].sort((a, b) => a.start - b.start)) {
    nodes.push(plain(at, target.start), marked(target, plain(target.start, target.end)));
    at = target.end;
  }
  return [...nodes, plain(at, length)].flat();
}

/** `polar` are the stretches that the lexicon lists. */
function readOnly(text, targets, polar = []) {
  const points = [...text];
  const plain = (start, end) => {
    const inside = polar.map((p) => ({ ...p, start: Math.max(p.start, start) - start, end: Math.min(p.end, end) - start }));
    const letters = (from, to) => points.slice(start + from, start + to).join("");
    const underlined = (p, words) => el("u", { class: `polar ${p.polarity}`, title: `${p.polarity} in the lexicon` }, words);
    return withTargets(end - start, inside.filter((p) => p.start < p.end), letters, underlined);
  };
  return withTargets(points.length, targets, plain);
}

/** A sentence's label. The style sheet writes it, so that it is not copied with the text. */
function labelTag(label) {
  const title = label && `The sentence is ${label.name}, ${confidenceOf(label)}`;
  const look = POLARITIES.includes(label?.name) ? label.name : "";
  return label && el("span", { class: `overall ${look} ${label.sure == null ? "" : "suggested"}`, "data-label": label.name, title });
}
