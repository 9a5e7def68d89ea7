// One composite: where it stands and why, and what an operator can do about it.
import { get, post } from '../core/api.js';
import { h, href, refill } from '../core/dom.js';
import { refreshFigures, watchFigures } from '../core/figures.js';
import { clock, counted, firstLine, text, word } from '../core/format.js';
import { poll } from '../core/poll.js';
import { badge } from '../widgets/badge.js';
import { confirm } from '../widgets/confirm.js';
import { button, card, field, input } from '../widgets/controls.js';
import { grid } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';

const SETTLED = ['COMMITTED', 'COMPENSATED', 'SHED', 'REACHABLE'];
const MOST_NAMED = 20;

/** The unit that an unfinished composite is held at, a parked one before any other. */
export const holdUp = ({ units }) =>
  units.find(unit => unit.state === 'PARKED') ?? units.find(unit => !SETTLED.includes(unit.state));

export const stateOf = story => story.status ?? holdUp(story)?.state ?? (story.rollingBack ? 'ROLLING_BACK' : 'RUNNING');

const link = id => h('a', { href: href('composites', { id }) }, `#${id}`);

const COLUMNS = [
  { title: 'Unit', cell: unit => unit.unit },
  { title: 'State', cell: unit => badge(unit.state) },
  { title: 'Stage', kind: 'quiet', cell: unit => word(unit.stage) },
  { title: 'Attempts', kind: 'number', cell: unit => unit.attempts > 0 && String(unit.attempts) },
  { title: 'Waits for', kind: 'wide prose', cell: unit => [unit.waitsFor, unit.behind && [' ', link(unit.behind)]] },
  { title: 'Last error', kind: 'wide prose', cell: unit => firstLine(unit.error) },
];

async function rollBack(id) {
  const others = (await get('/console/cascade', { id })).filter(each => String(each) !== id);
  const named = others.slice(0, MOST_NAMED).map(each => `#${each}`).join(', ') + (others.length > MOST_NAMED ? ', …' : '');
  const agreed = await confirm('Roll back',
    h('p', {}, `Compensate all that composite #${id} has committed?`),
    others.length > 0 && h('p', {}, `Its cascade takes ${counted(others.length, 'other')} with it: ${named}.`));
  if (!agreed) return null;
  return (await post('/console/rollback', { id })).ended ? 'It has rolled back.' : 'It is rolling back.';
}

async function resolve(id) {
  const note = input();
  const agreed = await confirm('Resolve',
    h('p', {}, 'Record the parked work as done by hand? It writes nothing and triggers nothing.'), field('Note', note));
  return agreed && await post('/console/resolve', { id, note: note.value || 'Resolved in the console.' }) && 'It is resolved.';
}

const retry = async id => await post('/console/retry', { id }) && 'It is being tried again.';

const resubmit = async id => ['It has started again as ', link((await post('/console/resubmit', { id })).id), '.'];

async function discard(id) {
  const agreed = await confirm('Discard', h('p', {}, `Forget failure #${id}? It cannot be resubmitted afterwards.`));
  return agreed && await post('/console/discard', { id }) && 'It is discarded.';
}

function facts(story, failure) {
  const entries = [
    ['State', story && [badge(stateOf(story)), ' ', story.rollingBack && !story.status && badge('ROLLING_BACK')]],
    ['Origin', (story ?? failure).origin],
    ['Key', (story ?? failure).key],
    ['Time', clock((story ?? failure).time)],
    ...Object.entries(story?.headers ?? {}),
    ['Reason', !failure && story.reason],
    ['Input', failure && h('code', {}, text(failure.input))],
    ['Error', failure && h('pre', {}, failure.error)],
  ];
  return entries.filter(([, value]) => value).map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]);
}

export function explanation(id, signal, changed) {
  const [trouble, outcome] = [notice(), notice()];
  const list = h('dl');
  const units = grid('Its units', '');
  const tools = h('div', { class: 'row' });
  let isSettled = false;
  let keptFailures = 0;
  watchFigures(signal, figures => {
    keptFailures = figures.failures;
  });

  const action = (label, work, style) => button(label, () => outcome.run(async () => {
    const result = await work(id);
    isSettled = false;
    refresh();
    refreshFigures();
    changed();
    return result;
  }), { class: style });

  // A composite that has ended is sought in the journal, so it is asked for again only after an action.
  const refresh = poll(signal, async () => {
    if (isSettled) return;
    const [found, failures] = await Promise.allSettled([get('/console/composite', { id }, signal), get('/console/failures', {}, signal)]);
    const story = found.value;
    const failure = failures.value?.find(each => String(each.id) === id);
    if (!story && !failure) throw found.reason;
    const has = state => story?.units.some(unit => unit.state === state);
    const mayBeKept = failure || (story.status === 'ROLLED_BACK' && keptFailures > failures.value?.length);
    isSettled = !story || story.status !== null;
    refill(list, facts(story, failure));
    units.update(COLUMNS, story?.units ?? [], unit => `${unit.stage} ${unit.unit}`);
    units.element.hidden = !story?.units.length;
    refill(tools,
      (has('PARKED') || has('RETRYING')) && action('Retry', retry, 'primary'),
      has('PARKED') && action('Resolve', resolve),
      mayBeKept && [action('Resubmit', resubmit, 'primary'), action('Discard', discard)],
      story && !story.rollingBack && !['ROLLED_BACK', 'SHED'].includes(story.status) && action('Roll back', rollBack));
  }, trouble);

  units.element.hidden = true;
  return card({ title: `Composite #${id}`, tools, start: true }, trouble.element, outcome.element, list, units.element);
}
