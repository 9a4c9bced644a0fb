// Small helpers for every page. Text only ever goes in as text, so no name can become markup.

/** el("button.primary", { onclick, "aria-label": "Go" }, "Go"). Null and false are left out. */
export function el(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** GET, or POST if there is a body: an object or a file. A refusal is thrown, with its status. */
export async function ask(url, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(url, body === undefined ? {} : { method: "POST", body: sent }).catch(() => {
    throw new Error("The station does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const why = answer.error ?? "The station could not do that.";
  throw Object.assign(new Error(why), { status: response.status });
}
