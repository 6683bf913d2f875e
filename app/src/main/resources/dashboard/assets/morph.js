// Brings an element in line with a fresh copy from the server, without disturbing the reader: what they have typed,
// opened or focused stays as it is.

const READERS_OWN = 'textarea, select, input:not([type=hidden]), [data-keep]';

export function morph(current, fresh) {
  if (current.isEqualNode(fresh)) return;
  if (current.nodeType !== Node.ELEMENT_NODE) {
    current.nodeValue = fresh.nodeValue;
  } else if (!current.matches(READERS_OWN)) {
    morphAttributes(current, fresh);
    morphChildren(current, fresh);
  }
}

function morphAttributes(current, fresh) {
  for (const name of new Set([...current.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === 'open') continue;
    if (!fresh.hasAttribute(name)) current.removeAttribute(name);
    else if (current.getAttribute(name) !== fresh.getAttribute(name)) current.setAttribute(name, fresh.getAttribute(name));
  }
}

// Children are paired by id, or else in order among those of their kind.
function morphChildren(current, fresh) {
  const unpaired = Map.groupBy(current.childNodes, keyOf);
  const pairs = [...fresh.childNodes].map((node) => [unpaired.get(keyOf(node))?.shift(), node]);
  [...unpaired.values()].flat().forEach((node) => node.remove());
  pairs.forEach(([old, node], index) => {
    if (old) morph(old, node);
    else closeProposals(node);
    const child = old ?? node;
    const inPlace = current.childNodes[index];
    if (child === inPlace) return;
    // Moving an element takes its focus away.
    const focused = child.contains(document.activeElement) ? document.activeElement : null;
    current.insertBefore(child, inPlace ?? null);
    focused?.focus({ preventScroll: true });
  });
}

// A form's `id` property can be shadowed by its fields, so this reads the attribute.
function keyOf(node) {
  return `${node.nodeName}#${node.getAttribute?.('id') ?? ''}`;
}

// A proposal that replaced another under the reader's pointer must not take the click meant for the old one.
function closeProposals(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  [node, ...node.querySelectorAll('.proposal')].filter((each) => each.matches('.proposal')).forEach((each) => { each.open = false; });
}
