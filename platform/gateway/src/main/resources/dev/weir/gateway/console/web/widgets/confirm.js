// Asks before something that cannot be undone.
import { h } from '../core/dom.js';
import { button } from './controls.js';

/** Resolves to whether the user went ahead. Escape cancels. */
export function confirm(verb, ...question) {
  const dialog = h('dialog', { 'aria-label': verb },
    h('div', {}, question),
    h('div', { class: 'row' },
      button('Cancel', () => dialog.close()),
      button(verb, () => dialog.close('yes'), { class: 'danger' })));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => {
    dialog.remove();
    resolve(dialog.returnValue === 'yes');
  }));
}
