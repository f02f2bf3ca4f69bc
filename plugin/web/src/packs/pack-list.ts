import { topic } from "../link/topics";
import { compareNames, titleOf } from "../widgets/format";

/** The instances that have a page. Each goes by its pack's name, with its own added if the pack is used twice. */
export function packsWithViews(): { instance: string; title: string }[] {
  const packs = [...topic("packs").values].filter(([, pack]) => pack.view);
  return packs
    .map(([instance, { pack }]) => {
      const name = (pack.split("/").filter(Boolean).at(-1) ?? pack).split("_").map(titleOf).join(" ");
      const isShared = packs.some(([other, each]) => other !== instance && each.pack === pack);
      return { instance, title: isShared ? `${name}: ${instance}` : name };
    })
    .sort((one, other) => compareNames(one.title, other.title));
}
