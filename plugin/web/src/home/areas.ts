/** Sorts entities into the sections of Home. */

import type { Entity } from "../link/protocol";
import type { Replaced } from "../link/topics";
import { compareNames, titleOf } from "../widgets/format";
import { isAdapterHealth, searchTextOf } from "./describe";

export interface Area {
  title: string;
  members: { id: string; name: string; searchText: string }[];
}

export interface Layout {
  areas: Area[];
  adapters: string[];
}

/** Areas come first, then the entities without one: those of the house, and those of each pack. */
export function layOut(entities: Map<string, Entity>, packInstances: Set<string>): Layout {
  const rooms = new Map<string, Area>();
  const packs = new Map<string, Area>();
  const rest: Area = { title: "Elsewhere", members: [] };
  const adapters: string[] = [];
  const within = (areas: Map<string, Area>, title: string): Area => {
    const area = areas.get(title) ?? { title, members: [] };
    areas.set(title, area);
    return area;
  };
  for (const [id, entity] of entities) {
    if (isAdapterHealth(id, entity)) {
      adapters.push(id);
      continue;
    }
    const [instance] = entity.ref.split(".");
    let area = rest;
    if (entity.area) area = within(rooms, titleOf(String(entity.area)));
    else if (packInstances.has(instance)) area = within(packs, titleOf(instance));
    area.members.push({ id, name: entity.name, searchText: searchTextOf(id, entity) });
  }
  if (rooms.size === 0) rest.title = "Devices and switches";
  const byTitle = (areas: Map<string, Area>) => [...areas.values()].sort((a, b) => compareNames(a.title, b.title));
  const areas = [...byTitle(rooms), ...(rest.members.length > 0 ? [rest] : []), ...byTitle(packs)];
  for (const area of areas) area.members.sort((one, other) => compareNames(one.name, other.name));
  return { areas, adapters: adapters.sort(compareNames) };
}

/** Whether a change can have moved anything. A new state does not, and that is nearly every change. */
export function movesEntities(replaced: Replaced<Entity>, entities: Map<string, Entity>): boolean {
  if (!replaced) return true;
  return [...replaced].some(([id, before]) => {
    const after = entities.get(id);
    return (["name", "area", "ref", "class"] as const).some((key) => before?.[key] !== after?.[key]);
  });
}
