// Colours the code in each <code-diff> with highlight.js, which is loaded when the first diff appears.

// The languages that are not in highlight.js's own bundle, by file extension.
const MORE_LANGUAGES = new Map(Object.entries({
  clj: 'clojure', dart: 'dart', dockerfile: 'dockerfile', erl: 'erlang', ex: 'elixir', exs: 'elixir', gradle: 'groovy',
  groovy: 'groovy', hs: 'haskell', proto: 'protobuf', ps1: 'powershell', scala: 'scala',
}));
// Colouring more than this would hold up the page.
const MAX_CHARACTERS = 200_000;

const scripts = new Map();

function load(file) {
  if (!scripts.has(file)) {
    scripts.set(file, new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement('script'), { src: `/assets/highlightjs/${file}.min.js`, onload, onerror }));
    }));
  }
  return scripts.get(file);
}

async function languageOf(path) {
  const extension = path.toLowerCase().split(/[./]/).at(-1);
  const more = MORE_LANGUAGES.get(extension);
  await load('highlight');
  if (more) await load(`languages/${more}`);
  return more ?? (hljs.getLanguage(extension) ? extension : null);
}

// The lines are coloured together, because a string or a comment can span several.
function colour(lines, language) {
  const coloured = document.createElement('template');
  coloured.innerHTML = hljs.highlight(lines.map((line) => line.textContent).join('\n'), { language }).value;
  lines.forEach((line) => line.replaceChildren());
  const texts = document.createTreeWalker(coloured.content, NodeFilter.SHOW_TEXT);
  for (let index = 0; texts.nextNode();) {
    const className = texts.currentNode.parentElement?.className ?? '';
    texts.currentNode.data.split('\n').forEach((textContent, position) => {
      if (position > 0) index++;
      if (textContent) lines[index].append(Object.assign(document.createElement('span'), { className, textContent }));
    });
  }
}

customElements.define('code-diff', class extends HTMLElement {
  async connectedCallback() {
    if (this.started || this.textContent.length > MAX_CHARACTERS) return;
    this.started = true;
    const language = await languageOf(this.dataset.path);
    if (!language) return;
    const hunks = [];
    for (const row of this.querySelectorAll('tr:not(.remark)')) {
      if (row.matches('.hunk')) hunks.push([]);
      else hunks.at(-1)?.push(row);
    }
    for (const rows of hunks) {
      // The old and the new version each make sense only without the other's lines.
      for (const other of ['.added', '.removed']) colour(rows.filter((row) => !row.matches(other)).map((row) => row.querySelector('code')), language);
    }
  }
});
