// Brings an element in line with a fresh copy from the server, without disturbing the reader: what they have typed,
// opened or focused stays as it is.
import { hasDraft } from './drafts.js';
import { arrange, lingers } from './items.js';

const READERS_ATTRIBUTES = ['open', 'style'];

export function morph(current, fresh) {
  if (current.isEqualNode(fresh)) return;
  if (current.nodeType !== Node.ELEMENT_NODE) {
    current.nodeValue = fresh.nodeValue;
  } else if (!current.matches('[data-keep]')) {
    morphAttributes(current, fresh);
    // A field that was edited ignores its `value` attribute, but a new `selected` would replace the reader's choice.
    if (!(current.matches('select') && hasDraft(current))) morphChildren(current, fresh);
  }
}

function morphAttributes(current, fresh) {
  for (const name of new Set([...current.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (READERS_ATTRIBUTES.includes(name)) continue;
    if (!fresh.hasAttribute(name)) current.removeAttribute(name);
    else if (current.getAttribute(name) !== fresh.getAttribute(name)) current.setAttribute(name, fresh.getAttribute(name));
  }
}

// Children are paired by key, and in order among those with the same key.
function morphChildren(current, fresh) {
  const unpaired = Map.groupBy(current.childNodes, keyOf);
  const children = [...fresh.childNodes].map((node) => {
    const old = unpaired.get(keyOf(node))?.shift();
    if (old) morph(old, node);
    else closeProposals(node);
    return old ?? node;
  });
  [...unpaired.values()].flat().filter((node) => !lingers(node)).forEach((node) => node.remove());
  arrange(current, children).forEach((child, index) => place(current, child, index));
}

// Moving an element takes away its focus and its scroll position, so text gives way to it.
function place(parent, child, index) {
  while (child instanceof Element && parent.childNodes[index] instanceof Text) parent.childNodes[index].remove();
  if (child === parent.childNodes[index]) return;
  const focused = child.contains(document.activeElement) ? document.activeElement : null;
  parent.insertBefore(child, parent.childNodes[index] ?? null);
  focused?.focus({ preventScroll: true });
}

// The key includes what a control does, so that an update never turns one control into another.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const names = node.matches('button') ? ['id', 'formaction', 'name', 'value'] : ['id', 'action', 'name'];
  return JSON.stringify([node.nodeName, ...names.map((name) => node.getAttribute(name))]);
}

// A new proposal arrives closed, so that nobody approves a diff that they have not opened.
function closeProposals(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  [node, ...node.querySelectorAll('.proposal')].filter((each) => each.matches('.proposal')).forEach((each) => { each.open = false; });
}
