/** Sends the moves that are one press of a button. */

import { reasonOf } from "../../kit.js";

/** @import {PackClient} from "lamplighter" */
/** @import {Send} from "./types.js" */

/**
 * A move that is made again while it is on its way is sent once. A refusal is dropped if the page has moved on to
 * another scene meanwhile, as when the clock or another player was quicker.
 *
 * @param {PackClient} client
 * @param {string} path
 * @param {{scene: () => string, complain: (reason: string) => void}} page
 * @returns {Send}
 */
export function makeSender(client, path, { scene, complain }) {
  /** @type {Set<string>} */
  const onTheirWay = new Set();
  return async (move, body = {}) => {
    const key = JSON.stringify([move, body]);
    if (onTheirWay.has(key)) return false;
    onTheirWay.add(key);
    complain("");
    const sentIn = scene();
    try {
      await client.request(`${path}/${move}`, { body });
      return true;
    } catch (refusal) {
      if (scene() === sentIn) complain(reasonOf(refusal));
      return false;
    } finally {
      onTheirWay.delete(key);
    }
  };
}
