// Keeps what a person has entered in a form until the service accepts it. Drafts last as long as the tab, so they
// survive updates, paging, a refused form and a new sign-in.

const FIELDS = 'form[method=post] :is(textarea, select, input:not([type=hidden], [type=password], [type=radio]))';

const restored = new WeakSet();

function prefixOf(action) {
  return `draft ${action} `;
}

function keyOf(field) {
  return prefixOf(field.form?.getAttribute('action')) + field.name + (field.type === 'checkbox' ? `=${field.value}` : '');
}

export function saveDraft({ target: field }) {
  if (field.matches(FIELDS)) sessionStorage.setItem(keyOf(field), field.type === 'checkbox' ? field.checked : field.value);
}

export function hasDraft(field) {
  return Boolean(sessionStorage.getItem(keyOf(field)));
}

// Fills in the fields that are new on the page.
export function restoreDrafts() {
  for (const field of document.querySelectorAll(FIELDS)) {
    const draft = restored.has(field) ? null : sessionStorage.getItem(keyOf(field));
    restored.add(field);
    if (draft === null) continue;
    if (field.type === 'checkbox') field.checked = draft === 'true';
    else field.value = draft;
  }
}

export function discardDrafts(action) {
  Object.keys(sessionStorage).filter((key) => key.startsWith(prefixOf(action))).forEach((key) => sessionStorage.removeItem(key));
}
