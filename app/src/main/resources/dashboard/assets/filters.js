// Keeps the boxes of a search form, the address and the list in step.

const TYPING_MS = 250;

let timer;
let shownQuery = location.search;

// A form with `data-filters` applies each change at once. The attribute names the list's paging parameter.
export function applyFiltersWith(refresh) {
  const apply = (form, typing) => {
    const url = new URL(location.href);
    [form.dataset.filters, 'after', ...[...form.elements].map((field) => field.name)].forEach((name) => url.searchParams.delete(name));
    for (const [name, value] of new FormData(form)) if (value) url.searchParams.append(name, value);
    url.hash = new URL(form.action).hash;
    // Back returns to the previous filter, and not to the previous letter.
    const sameStep = url.search === location.search || (typing && history.state?.typing);
    history[sameStep ? 'replaceState' : 'pushState']({ typing }, '', url);
    shownQuery = url.search;
    clearTimeout(timer);
    timer = setTimeout(refresh, typing ? TYPING_MS : 0);
  };
  for (const type of ['input', 'submit']) {
    document.addEventListener(type, (event) => {
      const form = event.target.closest('form[data-filters]');
      if (!form) return;
      event.preventDefault();
      apply(form, event.target.type === 'search');
    });
  }
  addEventListener('popstate', () => { if (location.search !== shownQuery) location.reload(); });
  // After Back, a browser restores what was last in the boxes, which may not be what the list was filtered by.
  addEventListener('pageshow', () => document.querySelectorAll('form[role=search]').forEach((form) => form.reset()));
}
