// Opens the items of secured streams, and encrypts answers to them. The keys stay in the page, out of every script's reach.
import { NONCE_AT, TEXT_AT, bytes, importKeys } from '../core/decrypt.js';
import { request } from './server.js';

const base64 = all => btoa(Array.from(all, byte => String.fromCharCode(byte)).join(''));

async function fetchKeys(stream) {
  const { error, body } = await request(`/policy/keys?${new URLSearchParams({ stream })}`);
  if (error) throw new Error(error);
  return importKeys(JSON.parse(body));
}

export function keyring() {
  const known = new Map();

  async function find(stream, id) {
    const before = known.get(stream);
    const found = (await before)?.get(id);
    if (found) return found;
    if (known.get(stream) === before) known.set(stream, fetchKeys(stream));
    return (await known.get(stream)).get(id);
  }

  /** Gives { json, encrypt }, where encrypt(text) gives an encrypted item under the same key. It throws if no key opens the item. */
  return async (stream, item) => {
    const encrypted = bytes(item.$encrypted);
    const prefix = encrypted.slice(0, NONCE_AT);
    const key = await find(stream, new DataView(prefix.buffer).getUint32(1));
    if (!key) throw new Error(`No key of “${stream}” opens its item.`);
    const plain = await crypto.subtle.decrypt({ name: 'AES-GCM', iv: encrypted.subarray(NONCE_AT, TEXT_AT) }, key, encrypted.subarray(TEXT_AT));
    return {
      json: new TextDecoder().decode(plain),
      async encrypt(text) {
        const iv = crypto.getRandomValues(new Uint8Array(TEXT_AT - NONCE_AT));
        const answer = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, key, new TextEncoder().encode(text));
        return JSON.stringify({ $encrypted: base64(new Uint8Array(await new Blob([prefix, iv, answer]).arrayBuffer())) });
      },
    };
  };
}
