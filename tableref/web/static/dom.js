// Small helpers for every page. Text only ever goes in as text, so no name can become markup.

/** el("button.primary", { onclick, "aria-label": "Go" }, "Go"). Null and false are left out. */
export function el(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  node.handlers = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = node.handlers[name] = value;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...listed(children));
  return node;
}

/** Like fill, but keeps the nodes that are there, so that no tap, focus or typing is lost. */
export function patch(node, ...children) {
  const wanted = listed(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const spare = [...node.childNodes];
  const kept = wanted.map((next) => {
    const place = spare.findIndex((old) => kind(old) === kind(next));
    return place < 0 ? next : update(spare.splice(place, 1)[0], next);
  });
  for (const old of spare) old.remove();
  kept.forEach((child, place) => {
    if (node.childNodes[place] !== child) node.insertBefore(child, node.childNodes[place] ?? null);
  });
  return node;
}

const listed = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const kind = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;

function update(old, next) {
  if (old === next) return old;
  if (old instanceof Text) {
    if (old.data !== next.data) old.data = next.data;
    return old;
  }
  const { value, checked } = next;
  for (const name of old.getAttributeNames())
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name in { ...old.handlers, ...next.handlers }) old[name] = next.handlers[name] ?? null;
  old.handlers = next.handlers;
  patch(old, [...next.childNodes]);
  if (old.matches("select, input[value]") && old.value !== value) old.value = value;
  if (old.matches("input")) old.checked = checked;
  return old;
}

/** GET, or POST if there is a body: an object or a file. A refusal is thrown, with its status. */
export async function ask(url, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(url, body === undefined ? {} : { method: "POST", body: sent }).catch(
    () => {
      throw new Error("The station does not answer.");
    },
  );
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const why = answer.error ?? "The station could not do that.";
  throw Object.assign(new Error(why), { status: response.status });
}
