// Shows the OpenAPI document in Swagger UI.
const target = document.getElementById('api-reference');
const dark = matchMedia('(prefers-color-scheme: dark)');

function followTheme() {
  document.documentElement.classList.toggle('dark-mode', dark.matches);
}

async function readDocument() {
  const response = await fetch('/v3/api-docs');
  if (!response.ok) throw new Error(`status ${response.status}`);
  // Behind a proxy, the document may name an address that the browser cannot use. Requests go to this page's origin.
  return { ...await response.json(), servers: [] };
}

// Swagger UI leaves these without a name for screen readers.
const LABELS = { '.close-modal': 'Close', 'textarea.body-param__text': 'Request body' };

function addLabels() {
  for (const [selector, label] of Object.entries(LABELS)) {
    for (const control of target.querySelectorAll(selector)) control.ariaLabel = label;
  }
  for (const control of target.querySelectorAll('[data-param-name] :is(input, select)')) {
    control.ariaLabel = control.closest('[data-param-name]').dataset.paramName;
  }
}

new MutationObserver(addLabels).observe(target, { childList: true, subtree: true });
followTheme();
dark.addEventListener('change', followTheme);
try {
  SwaggerUIBundle({
    domNode: target,
    spec: await readDocument(),
    tryItOutEnabled: true,
    tagsSorter: 'alpha',
    operationsSorter: 'alpha',
    defaultModelsExpandDepth: -1,
    syntaxHighlight: false,
    validatorUrl: null,
  });
} catch {
  target.classList.add('empty');
  target.textContent = 'The service did not send its OpenAPI document. Check that it is running, and reload this page.';
}
