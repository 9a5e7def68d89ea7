// Builds the menu, and shows the page that the address names.
import { get } from './core/api.js';
import { fill, h, href } from './core/dom.js';
import { showHealth } from './core/health.js';
import { poll } from './core/poll.js';
import { pages } from './pages.js';

const main = document.querySelector('main');
let leaving = new AbortController();

function show(paths) {
  const serves = path => path in paths;
  const offered = pages.filter(page => serves(page.needs));
  const [, id, query] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  const page = offered.find(each => each.id === id) ?? offered[0];
  leaving.abort();
  leaving = new AbortController();
  document.title = `${page.title} · Weir`;
  fill(document.querySelector('nav'),
    offered.map(each => h('a', { href: href(each.id), 'aria-current': each === page && 'page' }, each.title)));
  fill(main,
    h('h1', { class: 'unseen', tabindex: -1 }, page.title),
    page.render({ params: new URLSearchParams(query), signal: leaving.signal, serves }));
}

showHealth();
const starting = new AbortController();
poll(starting.signal, async () => {
  const { paths } = await get('/openapi.json');
  starting.abort();
  show(paths);
  addEventListener('hashchange', () => {
    show(paths);
    (main.querySelector('[data-start]') ?? main.querySelector('h1')).focus();
  });
});
