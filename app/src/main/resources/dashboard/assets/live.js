// Keeps the page live and sends its forms without leaving it. Every page also works without this script.
import { morph } from './morph.js';
import { announceNews, offerNotifications } from './notify.js';

const REFRESH_MS = 2000;
const HIDDEN_REFRESH_MS = 15000;
const SUCCESS_MS = 6000;
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60]];

// Answers can overtake each other, and only the latest request's may be shown.
let latestRequest = 0;
let submitting = false;
let flashTimer;

function showRelativeTimes(page) {
  const format = new Intl.RelativeTimeFormat('en');
  for (const time of page.querySelectorAll('time')) {
    const seconds = (new Date(time.dateTime) - Date.now()) / 1000;
    const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
    time.textContent = unit ? format.format(Math.trunc(seconds / length), unit) : seconds > 5 ? 'in a moment' : 'just now';
  }
}

// Gives the fresh page, or nothing if it was overtaken or the browser is going elsewhere.
async function load(url, options) {
  const request = ++latestRequest;
  const response = await fetch(url, { ...options, headers: { Accept: 'text/html' } });
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (request !== latestRequest) return null;
  if (response.redirected && new URL(response.url).pathname !== location.pathname) {
    location.assign(response.url);
    return null;
  }
  if (!options && response.status === 404) {
    // The reader may no longer see this page.
    location.reload();
    return null;
  }
  if (!response.ok) throw new Error(page.querySelector('#content p')?.textContent ?? `The service answered ${response.status}.`);
  showRelativeTimes(page);
  document.title = page.title;
  for (const id of ['top', 'main', 'foot']) morph(document.getElementById(id), page.getElementById(id));
  announceNews();
  return page;
}

function flash(kind, text) {
  const message = Object.assign(document.createElement('p'), { className: kind, textContent: text });
  document.getElementById('flash').replaceChildren(message);
  clearTimeout(flashTimer);
  if (kind === 'success') flashTimer = setTimeout(() => message.remove(), SUCCESS_MS);
}

async function refresh() {
  const offline = document.getElementById('offline');
  if (!submitting) {
    await load(location.href).then(() => { offline.hidden = true; }, () => { offline.hidden = false; });
  }
  setTimeout(refresh, document.hidden ? HIDDEN_REFRESH_MS : REFRESH_MS);
}

async function submit(event) {
  const form = event.target;
  if (form.getAttribute('method') !== 'post' || form.hasAttribute('data-navigates')) return;
  event.preventDefault();
  if (submitting) return;
  submitting = true;
  document.body.classList.add('submitting');
  try {
    const url = event.submitter?.getAttribute('formaction') ?? form.getAttribute('action');
    const page = await load(url, { method: 'POST', body: new URLSearchParams(new FormData(form, event.submitter)) });
    const message = page?.querySelector('#flash p');
    if (message) flash(message.className, message.textContent);
    if (message?.className === 'success') form.reset();
    if (!form.isConnected) document.getElementById('main').focus({ preventScroll: true });
  } catch (error) {
    flash('failure', error instanceof TypeError ? 'The service did not answer, so this may not have been done. Check before you repeat it.' : error.message);
  } finally {
    submitting = false;
    document.body.classList.remove('submitting');
  }
}

function shortcut(event) {
  const search = document.getElementById('search');
  if (event.key === 'Escape') document.getElementById('flash').replaceChildren();
  if (event.key === '/' && search && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
  }
}

document.addEventListener('submit', submit);
document.addEventListener('keydown', shortcut);
document.getElementById('flash').addEventListener('click', (event) => event.currentTarget.replaceChildren());
showRelativeTimes(document);
announceNews();
offerNotifications();
setTimeout(refresh, REFRESH_MS);
