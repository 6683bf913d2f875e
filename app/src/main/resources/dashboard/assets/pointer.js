// Makes a click do only what the person saw. What is under the pointer stays there during an update, and a click is
// ignored if it comes too soon after its target appeared or moved, or after the click that sent a form.
import { flash } from './flash.js';

const CONTROLS = 'button:enabled, a[href], summary, input, select, textarea, label';
// Longer than a slow double-click, and about the time that it takes to notice a change.
const SETTLE_MS = 600;
const LAST_ACTION = 'last-action';

const changedAt = new WeakMap();

// The control or the item that the pointer rests on, if any.
export function underPointer() {
  return [...document.querySelectorAll(`main :is(${CONTROLS}, [data-item]):hover`)].at(-1);
}

export function keepInPlace(update) {
  const anchor = underPointer();
  const top = anchor?.getBoundingClientRect().top;
  const before = places();
  const { style } = document.documentElement;
  // A page that gets shorter must not scroll by itself.
  style.minHeight = `${scrollY + innerHeight}px`;
  style.removeProperty('--space-above');
  update();
  if (anchor?.isConnected && anchor.checkVisibility()) {
    const scrollTop = anchor.getBoundingClientRect().top - top + scrollY;
    style.setProperty('--space-above', `${Math.max(0, -scrollTop)}px`);
    style.minHeight = `${scrollTop + innerHeight}px`;
    if (Math.abs(anchor.getBoundingClientRect().top - top) >= 1) scrollTo(scrollX, scrollTop);
  }
  for (const [control, place] of places()) {
    const old = before.get(control);
    if (!old || Math.hypot(old.x - place.x, old.y - place.y) > 2) changedAt.set(control, Date.now());
  }
}

function places() {
  return new Map([...document.querySelectorAll(CONTROLS)].map((control) => [control, control.getBoundingClientRect()]));
}

// The time is stored, because the second click of a double-click can arrive on the next page.
export function ignoreSecondClick() {
  sessionStorage.setItem(LAST_ACTION, Date.now());
}

export function ignoreUnintendedClick(event) {
  const control = event.target.closest('button, a[href], summary');
  // A key press has no `detail`, and always reaches the control that has the focus.
  if (!control || event.detail === 0) return;
  const repeated = Date.now() - sessionStorage.getItem(LAST_ACTION) < SETTLE_MS;
  if (!repeated && Date.now() - (changedAt.get(control) ?? 0) >= SETTLE_MS) return;
  event.preventDefault();
  event.stopPropagation();
  if (!repeated) flash('failure', 'The page changed as you clicked, so nothing was done. Check it, and click again.');
}
