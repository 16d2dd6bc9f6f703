// The one way to the server. Its types are generated from the OpenAPI description.

/** @import { components, paths } from 'rankfile-api' */
/** @typedef {components['schemas']} Schema */

/** Why the server did not do as it was asked. */
export class Fault extends Error {
  /** @param {Schema['Fault']} answer @param {number} status 0 if it could not be reached */
  constructor(answer, status) {
    super(answer.message);
    this.help = answer.help;
    this.rule = answer.rule;
    this.place = answer.place;
    this.status = status;
  }
}

/** The address of the page, as a section and its parameters. */
export function address() {
  const [path = '', query = ''] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/);
  return { path, params: new URLSearchParams(query) };
}

/** @param {string} path @param {Record<string, string>} [params] */
export function link(path, params = {}) {
  return `#/${path}?${new URLSearchParams(params)}`;
}

/** A link to another view of the game that is open, for whoever has it open. @param {string} path */
export function sameGame(path) {
  return link(path, Object.fromEntries(address().params));
}

/**
 * @template {keyof paths} P
 * @param {P} route
 * @param {paths[P]['post']['requestBody']['content']['application/json']} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<paths[P]['post']['responses'][200]['content']['application/json']>}
 */
export async function ask(route, body, signal) {
  const key = address().params.get('seat') ?? localStorage.getItem('key');
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(route, { method: 'POST', headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Fault({ message: 'The table does not answer.', help: 'Is rankfile still running?', rule: null }, 0);
  });
  const answer = await response.json();
  if (!response.ok) throw new Fault(answer, response.status);
  return answer;
}

/**
 * Runs one call at a time. Of those that are made meanwhile, only the last is run.
 * @template T
 * @param {(value: T) => Promise<void>} work
 * @returns {(value: T) => Promise<void>} It settles when the last is done.
 */
export function latest(work) {
  /** @type {{ value: T } | undefined} */
  let next;
  let queue = Promise.resolve();
  const take = () => {
    const own = next;
    next = undefined;
    return own && work(own.value);
  };
  return (value) => {
    next = { value };
    return (queue = queue.then(take, take));
  };
}
