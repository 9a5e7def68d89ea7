// What needs an operator, and the search for any other composite.
import { get } from '../core/api.js';
import { h, href } from '../core/dom.js';
import { watchFigures } from '../core/figures.js';
import { clock, count, firstLine, text, word } from '../core/format.js';
import { badge } from '../widgets/badge.js';
import { button, card, field, form, hint, input, submit } from '../widgets/controls.js';
import { grid } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';
import { explanation, holdUp, stateOf } from './explanation.js';
import { failedItems } from './failed-items.js';

const STATES = ['retrying', 'waiting', 'blocked', 'paused', 'calling', 'queued', 'rolled_back', 'partial', 'shed', 'completed'];

/** Listing costs the core a look at each unfinished composite, so a count that keeps changing is followed slowly. */
const LEAST_BETWEEN_LISTINGS = 3000;

const ORIGIN = [
  { title: 'Composite', cell: ({ id }) => h('a', { href: href('composites', { id }) }, `#${id}`) },
  { title: 'Origin', cell: row => row.origin },
  { title: 'Key', kind: 'code', cell: row => row.key },
  { title: 'Time', kind: 'quiet', cell: row => clock(row.time) },
];
const STORY = [
  ...ORIGIN,
  { title: 'State', cell: story => badge(stateOf(story)) },
  { title: 'Why', kind: 'wide prose', cell: story => firstLine(story.reason ?? holdUp(story)?.error ?? holdUp(story)?.waitsFor) },
];
const FAILURE = [
  ...ORIGIN,
  { title: 'Input', kind: 'code', cell: failure => text(failure.input) },
  { title: 'Error', kind: 'wide prose', cell: failure => firstLine(failure.error) },
];

/** A list that is fetched again when one of the engine's counts has changed. */
function attention({ title, empty, columns, total, fetch }, signal) {
  const trouble = notice();
  const list = grid(title, empty);
  const more = hint();
  let listedAt = -Infinity;
  let known = null;
  const refresh = () => trouble.run(async () => {
    const rows = known === 0 ? [] : await fetch();
    list.update(columns, rows, row => row.id);
    more.hidden = rows.length >= known;
    more.textContent = `${count(rows.length)} of ${count(known)} are shown. Search for any other.`;
  });
  watchFigures(signal, figures => {
    const isDue = figures[total] === 0 || known === 0 || performance.now() - listedAt > LEAST_BETWEEN_LISTINGS;
    if (figures[total] === known || !isDue) return;
    [known, listedAt] = [figures[total], performance.now()];
    refresh();
  });
  more.hidden = true;
  const tools = button('Refresh', refresh, { 'aria-label': `Refresh ${title}` });
  return { element: card({ title, tools }, trouble.element, list.element, more), refresh };
}

function search(params, signal) {
  const go = query => location.assign(href('composites', query));
  const sought = input({ type: 'search', required: true, value: params.get('text') });
  const state = h('select', {}, STATES.map(each => h('option', { value: each, selected: each === params.get('state') }, word(each))));
  const trouble = notice();
  const found = grid('Found', 'Nothing was found within the horizon.');
  const isAsked = params.has('text') || params.has('state');
  if (isAsked) {
    trouble.run(async () => {
      const stories = params.has('text')
        ? await get('/console/search', { text: params.get('text') }, signal)
        : await get('/console/composites', { state: params.get('state') }, signal);
      found.update(STORY, stories.reverse(), story => story.id);
    });
  }
  const tools = [
    form(() => go({ text: sought.value }), field('Key or id', sought), submit('Search')),
    form(() => go({ state: state.value }), field('State', state), h('button', {}, 'List')),
  ];
  return card({ title: 'Find', tools, start: isAsked }, trouble.element, isAsked && found.element);
}

export function compositesPage({ params, signal, serves }) {
  const parked = attention({
    title: 'Parked',
    empty: 'Nothing is parked.',
    columns: STORY,
    total: 'parked',
    fetch: () => get('/console/composites', { state: 'parked' }, signal),
  }, signal);
  const failed = attention({
    title: 'Failed',
    empty: 'No failure is kept.',
    columns: FAILURE,
    total: 'failures',
    fetch: () => get('/console/failures', {}, signal),
  }, signal);
  const changed = () => [parked, failed].forEach(list => list.refresh());
  return [
    search(params, signal),
    params.has('id') && explanation(params.get('id'), signal, changed),
    serves('/components/failed') && failedItems(signal),
    parked.element,
    failed.element,
  ];
}
