// Finds the place in a JSON text that one of the server's errors names.

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\]:,]|[^\s{}[\]:,"]+/g;

/** The span of the member or element at each path, such as $.nodes[0].id. */
function spans(json) {
  const found = new Map();
  const open = [];
  let path = '$';
  let previous = '';
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const parent = open.at(-1);
    const isFirst = previous === ',' || previous === parent?.bracket;
    if (token === '}' || token === ']') {
      open.pop();
    } else if (token !== ',' && token !== ':') {
      if (isFirst) path = parent.path + (parent.bracket === '{' ? `.${JSON.parse(token)}` : `[${parent.length++}]`);
      found.set(path, { start: found.get(path)?.start ?? index, end: index + token.length });
      if (token === '{' || token === '[') open.push({ bracket: token, path, length: 0 });
    }
    previous = token;
  }
  return found;
}

/** The span that a message begins by naming, or null. For a setting that is missing, it is the object that lacks it. */
export function placeOf(message, json) {
  const [, line, column] = message.match(/^line (\d+), column (\d+)/) ?? [];
  if (line) {
    const above = json.split('\n').slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
    const start = Math.min(above + Number(column) - 1, json.length);
    return { start, end: start + 1 };
  }
  if (!message.startsWith('$')) return null;
  const named = ([path]) => message.startsWith(path) && /[.[:, ]/.test(message[path.length]);
  return [...spans(json)].findLast(named)?.[1] ?? null;
}
