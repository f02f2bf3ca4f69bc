import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { decode, editorText } from "../house/file-text";
import { addressOf } from "../house/stored";
import { contentOf, readFailure, send } from "../link/rest";
import { comparison } from "../widgets/comparison";
import { formatTime } from "../widgets/format";
import { Modal } from "../widgets/modal";
import { choice, loading } from "../widgets/parts";
import type { Draft } from "./draft";

interface Version {
  version: number;
  replaced_at: number;
}

/** Compares a draft with its file's earlier versions, and brings one back as an unsaved edit. */
@customElement("ll-versions")
export class VersionsDialog extends Modal {
  @property({ attribute: false }) draft!: Draft;
  @state() private versions: Version[] | null = null;
  @state() private chosen = 0;
  @state() private text: string | null = null;
  @state() private failure = "";

  override connectedCallback(): void {
    super.connectedCallback();
    void this.#read(async () => {
      this.versions = (await contentOf(await send(addressOf(this.draft.path, "file/versions")))) as Version[];
      if (this.versions.length > 0) await this.#choose(this.versions[0].version);
    });
  }

  protected override render(): TemplateResult {
    const content = this.failure ? html`<p class="bad" role="alert">${this.failure}</p>` : this.#versions();
    return this.sheet(`Earlier versions of ${this.draft.path}`, html`${content}<div></div>`);
  }

  #versions(): unknown {
    const { versions, text } = this;
    if (!versions) return loading;
    if (versions.length === 0)
      return html`<p>There are none. Each save in the dashboard keeps the version before it.</p>`;
    const button = ({ version, replaced_at }: Version) =>
      choice(`${version}: until ${formatTime(replaced_at)}`, version === this.chosen, () =>
        this.#read(() => this.#choose(version)),
      );
    const restore = (): void => {
      this.draft.replaceText(text ?? "");
      this.close();
    };
    return html`<div class="choices versions" role="group" aria-label="Versions">${versions.map(button)}</div>
      ${text === null ? nothing : comparison("What restoring it would change", this.draft.state.doc.toString(), text)}
      <div class="answers">
        <p class="muted">It goes into the editor, and takes effect when you save.</p>
        <button class="primary" ?disabled=${text === null} @click=${restore}>Restore</button>
      </div>`;
  }

  async #choose(version: number): Promise<void> {
    this.chosen = version;
    this.text = null;
    const reply = await send(`${addressOf(this.draft.path, "file/versions")}&version=${version}`);
    const { raw } = decode(new Uint8Array(await reply.arrayBuffer()));
    if (this.chosen === version) this.text = editorText(raw);
  }

  async #read(step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      this.failure = readFailure("The versions", error);
    }
  }
}
