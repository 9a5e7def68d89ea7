// A list of names beside a page, with a filter.
import { h, href, refill } from '../core/dom.js';
import { count } from '../core/format.js';
import { hint, input } from './controls.js';

const MOST_SHOWN = 200;

/** Each item is { name, note }, and leads to the page with that name. */
export function picker(page, label, chosen) {
  const filter = input({ type: 'search', placeholder: 'Filter', 'aria-label': `Filter ${label}`, oninput: () => draw() });
  const list = h('div', { class: 'choices' });
  let items = [];

  function draw() {
    const matching = items.filter(item => item.name.toLowerCase().includes(filter.value.toLowerCase()));
    refill(list,
      matching.slice(0, MOST_SHOWN).map(({ name, note }) =>
        h('a', { href: href(page, { name }), title: name, 'aria-current': name === chosen && 'true' },
          h('span', {}, name), h('small', {}, note))),
      matching.length > MOST_SHOWN && hint(`and ${count(matching.length - MOST_SHOWN)} more`),
      matching.length === 0 && hint(`No ${label}.`));
  }

  return {
    element: h('aside', { class: 'card picker', 'aria-label': label }, filter, list),
    update(next) {
      items = next;
      draw();
    },
  };
}
