// Updates part of a page in place, so that focus, scrolling, open menus and clicks survive.

function patch(old, next) {
  if (old.nodeName !== next.nodeName || old.id !== next.id) return old.replaceWith(next);
  if (old.isEqualNode(next)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = next.nodeValue);
  // A chart, or an element with a feed of its own, is filled by the page and not by the server.
  if (["chart", "feed"].some((key) => old.dataset[key] && old.dataset[key] === next.dataset[key])) return;
  if (old.nodeName === "DETAILS") next.open = old.open;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!customElements.get(old.localName)) patchChildren(old, next); // Those make their own content.
}

function patchChildren(old, next) {
  const [present, wanted] = [[...old.childNodes], [...next.childNodes]];
  for (const [index, node] of wanted.entries()) {
    if (present[index]) patch(present[index], node);
    else old.append(node);
  }
  present.slice(wanted.length).forEach((node) => node.remove());
}

/** Make the content of `element` equal to `html`. */
export function morph(element, html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  patchChildren(element, template.content);
}
