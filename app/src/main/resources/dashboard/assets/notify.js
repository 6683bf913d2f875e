// The browser's own notifications, for what comes to need a person while a page is open.

const supported = 'Notification' in window;
let known;

export function announceNews() {
  const news = [...document.querySelectorAll('#news li')];
  const fresh = known ? news.filter((item) => !known.has(item.dataset.key)) : [];
  known = new Set([...(known ?? []), ...news.map((item) => item.dataset.key)]);
  if (!supported || Notification.permission !== 'granted') return;
  for (const { dataset, textContent } of fresh) {
    // The tag keeps several open tabs from showing it several times.
    new Notification(dataset.title, { body: textContent, tag: dataset.key }).onclick = () => {
      window.focus();
      location.assign(dataset.page);
    };
  }
}

export function offerNotifications() {
  const button = document.getElementById('allow-notifications');
  if (!button) return;
  const words = {
    granted: 'tells you when a loop needs you, while a ReviewLoop page is open.',
    denied: 'may not notify you from here. Allow it in the site settings; it needs HTTPS or a local address.',
  };
  const show = (permission) => {
    button.hidden = permission !== 'default';
    if (words[permission]) document.getElementById('browser-state').textContent = words[permission];
  };
  show(supported ? Notification.permission : 'denied');
  button.addEventListener('click', () => Notification.requestPermission().then(show));
}
