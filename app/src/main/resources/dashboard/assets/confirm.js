// Asks before an action that cannot be undone. The question is the `data-confirm` of the button or of its form.
// `{name}` in it stands for the values of the form's field of that name.
import { ignoreSecondClick } from './pointer.js';

export function confirmed(form, button, fields) {
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (!question) return Promise.resolve(true);
  const dialog = document.getElementById('confirm');
  dialog.querySelector('p').textContent = question.replace(
    /\{(\w+)\}/g, (text, name) => (form.elements[name] ? fields.getAll(name).join(', ') || '(none chosen)' : text));
  const yes = dialog.querySelector('[value=yes]');
  yes.textContent = button?.textContent ?? 'Continue';
  yes.className = button?.matches('.primary') ? 'primary' : 'danger';
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('submit', ignoreSecondClick, { once: true });
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true });
  });
}
