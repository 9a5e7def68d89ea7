// Deploying, editing and removing topologies.
import { get, post, remove } from '../core/api.js';
import { h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { poll } from '../core/poll.js';
import { confirm } from '../widgets/confirm.js';
import { button, card } from '../widgets/controls.js';
import { editor } from '../widgets/editor.js';
import { grid } from '../widgets/grid.js';
import { notice } from '../widgets/notice.js';
import { bindings } from './bindings.js';
import { nodes } from './nodes.js';

const SAMPLE = {
  id: 'sample',
  nodes: [
    { id: 'room', sensor: 'simulated-temperature', every: '250ms' },
    { id: 'room-log', storage: 'ring', inputs: ['room'] },
  ],
};

/** What is being written outlasts a visit to another page. */
let draft = null;

/** A topology as people write one: a node or a binding to a line. */
function spell(topology) {
  const line = value => JSON.stringify(value, null, 1).replace(/([[{])\n */g, '$1').replace(/\n *([\]}])/g, '$1').replace(/\n */g, ' ');
  const member = ([name, value]) => `  ${line(name)}: ${
    Array.isArray(value) && value.length > 0 ? `[\n${value.map(each => `    ${line(each)}`).join(',\n')}\n  ]` : line(value)}`;
  return `{\n${Object.entries(topology).map(member).join(',\n')}\n}\n`;
}

export function deployPage({ signal }) {
  const [trouble, deployed, removed] = [notice(), notice(), notice()];
  const source = editor('Topology');
  const list = grid('Topologies', 'Nothing is deployed.');
  const changed = () => refresh();
  const [nodeCard, bindingCard] = [nodes(changed), bindings(changed)];

  const deploy = button('Deploy', () => deployed.run(async () => {
    const reply = await post('/topologies', source.text()).catch(error => {
      source.mark(error.message);
      throw error;
    });
    refresh();
    return `Deployed ${reply.id}, with ${counted(reply.nodes.length, 'node')}.`;
  }), { class: 'primary', title: 'Ctrl+Enter' });

  function edit(topology) {
    source.load(spell(topology));
    source.focus();
    deployed.clear();
  }

  async function undeploy(id) {
    if (!await confirm('Remove', h('p', {}, `Remove the topology ${id}, with the state of all its nodes?`))) return;
    await remove(`/topologies/${encodeURIComponent(id)}`);
    refresh();
  }

  const columns = [
    { title: 'Topology', kind: 'wide', cell: topology => topology.id },
    { title: 'Nodes', kind: 'number', cell: topology => String(topology.nodes.length) },
    {
      title: 'Action',
      kind: 'actions',
      cell: ({ id }) => [
        button('Edit', () => removed.run(async () => edit(await get(`/topologies/${encodeURIComponent(id)}`))), { 'aria-label': `Edit ${id}` }),
        button('Remove', () => removed.run(() => undeploy(id)), { 'aria-label': `Remove topology ${id}` }),
      ],
    },
  ];

  const refresh = poll(signal, async () => {
    const [topologies, running] = await Promise.all([get('/topologies', {}, signal), get('/components/running', {}, signal)]);
    list.update(columns, topologies, topology => topology.id);
    nodeCard.update(running);
    bindingCard.update(running);
  }, trouble);

  source.load(draft ?? spell(SAMPLE));
  signal.addEventListener('abort', () => {
    draft = source.text();
  });
  source.element.addEventListener('keydown', event => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && deploy.click());
  return [
    trouble.element,
    h('div', { class: 'halves' },
      h('div', {},
        card({ title: 'Editor', tools: deploy }, source.element, deployed.element),
        card({ title: 'Topologies' }, removed.element, list.element)),
      h('div', {}, nodeCard.element, bindingCard.element)),
  ];
}
