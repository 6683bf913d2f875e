// Keeps the things that a person acts on in their places. An element with `data-item` keeps its order, new ones follow
// it, and it stays for a moment after the server has dropped it. The rows of a `data-list` keep their order while the
// pointer is over the list.
import { hasDraft } from './drafts.js';
import { underPointer } from './pointer.js';

const ITEM = '[data-item]';
const LINGER_MS = 4000;

let lastAction;

// The item around this form shows the message if the next update drops it.
export function noteOutcome(form, message) {
  lastAction = { form, message };
}

// Returns the parent's children in their new order, given the server's order.
export function arrange(parent, children) {
  const hoveredList = parent.matches('[data-list]:hover');
  const keepsPlace = (node) => node instanceof Element && (hoveredList || node.matches(`${ITEM}, [data-gone]`));
  const shown = [...parent.children].filter(keepsPlace);
  if (shown.length === 0) return children;
  const arranged = children.filter((node) => !keepsPlace(node));
  for (const item of shown) arranged.splice(arranged.indexOf(item.previousElementSibling) + 1, 0, item);
  const added = children.filter((node) => keepsPlace(node) && !shown.includes(node));
  arranged.splice(arranged.indexOf(shown.at(-1)) + 1, 0, ...added);
  return arranged;
}

// Whether a node that the server has dropped stays on the page for now.
export function lingers(node) {
  if (!(node instanceof Element)) return false;
  if (node.matches('[data-list]:hover > :not([data-item])')) return true;
  if (!node.matches(`${ITEM}, :has(${ITEM})`)) return false;
  if (!node.dataset.gone) markGone(node);
  return Date.now() - node.dataset.gone < LINGER_MS
    || isAtOrBeforePointer(node)
    || [...node.querySelectorAll('textarea')].some(hasDraft);
}

function isAtOrBeforePointer(node) {
  const target = underPointer();
  return Boolean(target) && (node === target || Boolean(node.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING));
}

function markGone(node) {
  node.dataset.gone = Date.now();
  const acted = node.contains(lastAction?.form ?? null);
  // The outcome takes the focus from the button that is disabled here, so that Tab continues from this place.
  const outcome = Object.assign(document.createElement('output'), {
    textContent: acted ? lastAction.message : 'This has changed, or has moved to another page.',
    tabIndex: -1,
  });
  node.append(outcome);
  if (node.contains(document.activeElement) && document.activeElement.matches('button')) outcome.focus({ preventScroll: true });
  node.querySelectorAll('button, select, input[type=checkbox]').forEach((control) => { control.disabled = true; });
  node.querySelectorAll('textarea, input').forEach((field) => { field.readOnly = true; });
}
