// Keeps the page live and sends its forms without leaving it. Every page also works without this script.
import { confirmed } from './confirm.js';
import { discardDrafts, restoreDrafts, saveDraft } from './drafts.js';
import { applyFiltersWith } from './filters.js';
import { clearFlash, flash, flashOnNextPage, showCarriedFlash } from './flash.js';
import { noteOutcome } from './items.js';
import { morph } from './morph.js';
import { announceNews, offerNotifications } from './notify.js';
import { ignoreSecondClick, ignoreUnintendedClick, keepInPlace } from './pointer.js';

const REFRESH_MS = 2000;
const HIDDEN_REFRESH_MS = 15000;
const REFRESH_TIMEOUT_MS = 8000;
// A form may have to wait for GitHub.
const SUBMIT_TIMEOUT_MS = 30000;
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60]];
const SENT_FORM = 'sent-form';

// Answers can overtake each other, and only the latest request's may be shown.
let latestRequest = 0;
let submitting = false;
let shownQuery = location.search;

function showRelativeTimes(page) {
  const format = new Intl.RelativeTimeFormat('en');
  for (const time of page.querySelectorAll('time')) {
    const seconds = (new Date(time.dateTime) - Date.now()) / 1000;
    const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
    time.textContent = unit ? format.format(Math.trunc(seconds / length), unit) : seconds > 5 ? 'in a moment' : 'just now';
  }
}

async function load(url, timeout, options) {
  const request = ++latestRequest;
  const response = await fetch(url, { ...options, headers: { Accept: 'text/html' }, signal: AbortSignal.timeout(timeout) });
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  const leaves = response.redirected && new URL(response.url).pathname !== location.pathname;
  return { response, page, leaves, overtaken: request !== latestRequest };
}

function show(page) {
  showRelativeTimes(page);
  document.title = page.title;
  keepInPlace(() => {
    // A list under the pointer keeps its rows, but must not keep those of another filter.
    if (shownQuery !== location.search) document.querySelectorAll('[data-list]').forEach((list) => list.replaceChildren());
    for (const id of ['top', 'main', 'foot']) morph(document.getElementById(id), page.getElementById(id));
  });
  shownQuery = location.search;
  restoreDrafts();
  announceNews();
}

async function refresh() {
  if (submitting) return;
  const offline = document.getElementById('offline');
  const url = location.href;
  try {
    const { response, page, leaves, overtaken } = await load(url, REFRESH_TIMEOUT_MS);
    if (overtaken || url !== location.href) return;
    // The session has ended, or the reader may no longer see this page.
    if (leaves || response.status === 404) return location.reload();
    if (response.ok) show(page);
    offline.hidden = response.ok;
  } catch {
    offline.hidden = false;
  }
}

async function keepRefreshing() {
  await refresh();
  setTimeout(keepRefreshing, document.hidden ? HIDDEN_REFRESH_MS : REFRESH_MS);
}

function setSubmitting(value) {
  submitting = value;
  document.body.classList.toggle('submitting', value);
}

async function submit(event) {
  const { target: form, submitter } = event;
  if (form.getAttribute('method') !== 'post') return;
  if (submitting) return event.preventDefault();
  ignoreSecondClick();
  if (form.hasAttribute('data-navigates')) {
    sessionStorage.setItem(SENT_FORM, form.getAttribute('action'));
    if (form.hasAttribute('data-signs-out')) sessionStorage.clear();
    setSubmitting(true);
    setTimeout(() => setSubmitting(false), SUBMIT_TIMEOUT_MS);
    return;
  }
  event.preventDefault();
  // These are read before the question, because an update may change the form while it is open.
  const url = submitter?.getAttribute('formaction') ?? form.getAttribute('action');
  const fields = new URLSearchParams(new FormData(form, submitter));
  if (!await confirmed(form, submitter, fields)) return;
  setSubmitting(true);
  try {
    showOutcome(form, await load(url, SUBMIT_TIMEOUT_MS, { method: 'POST', body: fields }));
  } catch {
    flash('failure', 'The service did not answer, so this may not have been done. Check before you repeat it.');
  } finally {
    setSubmitting(false);
  }
}

function showOutcome(form, { response, page, leaves }) {
  if (!response.ok) {
    flash('failure', page.querySelector('#content p')?.textContent ?? `The service answered with the error ${response.status}. Try again.`);
    return;
  }
  const message = page.querySelector('#flash p');
  if (message?.className === 'success') {
    discardDrafts(form.getAttribute('action'));
    form.reset();
  }
  if (message) (leaves ? flashOnNextPage : flash)(message.className, message.textContent);
  if (leaves) return location.assign(response.url);
  noteOutcome(form, message?.textContent ?? 'Done.');
  show(page);
  if (!form.isConnected) document.getElementById('main').focus({ preventScroll: true });
}

// A form that leaves the page learns from the next page whether it was accepted.
function discardDraftsOfAcceptedForm() {
  const action = sessionStorage.getItem(SENT_FORM);
  sessionStorage.removeItem(SENT_FORM);
  if (action && !document.querySelector('#flash .failure, [data-refused]')) discardDrafts(action);
}

function shortcut(event) {
  const search = document.getElementById('search');
  if (event.key === 'Escape') clearFlash();
  if (event.key === '/' && search && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
  }
}

document.addEventListener('click', ignoreUnintendedClick, { capture: true });
document.addEventListener('submit', submit);
document.addEventListener('input', saveDraft);
document.addEventListener('change', saveDraft);
document.addEventListener('keydown', shortcut);
document.getElementById('flash').addEventListener('click', clearFlash);
addEventListener('pageshow', () => setSubmitting(false));
applyFiltersWith(refresh);
discardDraftsOfAcceptedForm();
restoreDrafts();
showCarriedFlash();
showRelativeTimes(document);
announceNews();
offerNotifications();
if (document.body.hasAttribute('data-live')) setTimeout(keepRefreshing, REFRESH_MS);
