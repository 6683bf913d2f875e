// Makes each button with data-copies copy the text of the element with that id.
async function copy(source) {
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    // Browsers offer the clipboard only on HTTPS and local addresses.
    return document.execCommand('copy');
  }
}

for (const button of document.querySelectorAll('[data-copies]')) {
  button.hidden = false;
  button.addEventListener('click', async () => {
    const copied = await copy(document.getElementById(button.dataset.copies));
    for (const status of document.querySelectorAll('[data-copies] + [role=status]')) status.textContent = '';
    button.nextElementSibling.textContent = copied ? 'Copied.' : 'The browser did not allow it. Copy the selected text yourself.';
  });
}
