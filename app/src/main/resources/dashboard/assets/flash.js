// The message that says what became of a form.

const CARRIED = 'flash';
const SUCCESS_MS = 6000;
const MS_PER_CHARACTER = 60;

let timer;

export function flash(kind, text) {
  const message = Object.assign(document.createElement('p'), { className: kind, textContent: text });
  document.getElementById('flash').replaceChildren(message);
  clearTimeout(timer);
  if (kind === 'success') timer = setTimeout(clearFlash, Math.max(SUCCESS_MS, text.length * MS_PER_CHARACTER));
}

export function clearFlash() {
  document.getElementById('flash').replaceChildren();
}

export function flashOnNextPage(kind, text) {
  sessionStorage.setItem(CARRIED, JSON.stringify([kind, text]));
}

export function showCarriedFlash() {
  const carried = JSON.parse(sessionStorage.getItem(CARRIED));
  sessionStorage.removeItem(CARRIED);
  if (carried) flash(...carried);
}
