// Run once, untimed, so that no script pays for the loading of the engine's own classes.
class Sample { constructor(n) { this.n = n; } get twice() { return this.n * 2; } }
function* few() { yield* [3, 1, 2]; }
k.state.seen = [];
setInterval(() => {}, 1000);
k.createOperator(async (item) => {
  const { text = '', ...rest } = item;
  await Promise.all([Promise.resolve(rest)]);
  for (const n of [...few()].sort((a, b) => a - b)) k.state.seen.push(new Sample(n).twice);
  k.db_store('words', { id: 1, n: text.split(/\s+/).map((word) => word.toUpperCase()).length });
  try { null.field; } catch (error) { console.log(error.message); }
  k.send({
    mean: avg(k.db_get('words', 1, 10)).toFixed(2),
    found: /^(\w+) (?=\w)(.)\2?/i.exec(text),
    at: new Date().toISOString(),
    hour: new Date().getHours(),
    size: new Map([[1, new Set([Math.sqrt(2)])]]).size,
  });
}).start();
