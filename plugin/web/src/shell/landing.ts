import { customElement } from "lit/decorators.js";
import { topic } from "../link/topics";
import { packsWithViews } from "../packs/pack-list";
import { PageElement } from "../widgets/element";
import { loading } from "../widgets/parts";
import { redirect } from "./router";

/** Chooses the first page: a pack's view if the house is nothing but such packs, and otherwise Home. */
@customElement("ll-landing")
export class Landing extends PageElement {
  constructor() {
    super();
    this.follow(topic("packs"));
    this.follow(topic("entities"));
  }

  protected override render(): unknown {
    return loading;
  }

  protected override updated(): void {
    if (!topic("packs").isLoaded || !topic("entities").isLoaded) return;
    const instances = packsWithViews().map(({ instance }) => instance);
    const isOnlyPacks = [...topic("entities").values.values()].every(
      (entity) => entity.class === "connection" || instances.some((instance) => entity.ref.startsWith(`${instance}.`)),
    );
    if (instances.length > 0 && isOnlyPacks) redirect("pack", instances[0]);
    else redirect("home");
  }
}
