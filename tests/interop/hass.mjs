/** The real Home Assistant that the environment names. */

import assert from "node:assert/strict";

export const { HASS_URL, HASS_TOKEN } = process.env;

export async function hass(path, body) {
  const reply = await fetch(`${HASS_URL}/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${HASS_TOKEN}` },
    body: JSON.stringify(body),
  });
  assert.ok(reply.ok, path);
  return reply.json();
}

export const stateOf = async (entity) => (await hass(`states/${entity}`)).state;
export const turn = (entity, state) => hass(`services/${entity.split(".")[0]}/turn_${state}`, { entity_id: entity });
