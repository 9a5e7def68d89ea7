// Opens the items of a secured stream, with the keys that its grantees may fetch.

const KEY_BYTES = 32;
export const NONCE_AT = 5;
export const TEXT_AT = 17;

export const bytes = base64 => Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));

export async function importKeys({ keyset }) {
  if (keyset && !crypto.subtle) throw new Error('A browser decrypts only over HTTPS or on localhost.');
  return new Map(await Promise.all((keyset?.key ?? []).map(async ({ keyId, keyData }) =>
    [keyId >>> 0, await crypto.subtle.importKey('raw', bytes(keyData.value).slice(-KEY_BYTES), 'AES-GCM', false, ['decrypt', 'encrypt'])])));
}

async function open(keys, item) {
  try {
    const encrypted = bytes(item.$encrypted);
    const key = keys.get(new DataView(encrypted.buffer).getUint32(1));
    const plain = await crypto.subtle.decrypt({ name: 'AES-GCM', iv: encrypted.slice(NONCE_AT, TEXT_AT) }, key, encrypted.slice(TEXT_AT));
    return JSON.parse(new TextDecoder().decode(plain));
  } catch {
    return item;
  }
}

/** Gives what opens a list of a stream's items, and leaves the others as they are. `ask` fetches from /policy/keys. */
export function decrypter(ask) {
  const isEncrypted = item => typeof item?.$encrypted === 'string';
  let keys = new Map();
  const attempt = items => Promise.all(items.map(item => (isEncrypted(item) ? open(keys, item) : item)));
  return async items => {
    const opened = await attempt(items);
    if (!opened.some((item, at) => item === items[at] && isEncrypted(item))) return opened;
    keys = await importKeys(await ask());
    return attempt(items);
  };
}
