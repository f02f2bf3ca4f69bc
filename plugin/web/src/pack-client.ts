/** What a pack's view is given. Views import these types as "lamplighter"; docs/views.md explains them. */

export type Permission = "read" | "control" | "admin";

export interface RequestOptions {
  /** By default GET, or POST if there is a body. */
  method?: string;
  query?: Record<string, string | number | boolean>;
  /** Sent as JSON. */
  body?: unknown;
}

export interface PackClient {
  /** The instance's name in the house, such as `game`. */
  readonly instance: string;
  /** The public id of this browser, as feeds see it in `viewer` and rules in `trigger.viewer`. */
  readonly viewer: string;
  readonly permission: Permission;

  /**
   * Calls `listener` with the feed's present value, and again on each change. The first call comes after `feed` has
   * returned. The result unsubscribes; leaving the page does so too.
   */
  // biome-ignore lint/suspicious/noExplicitAny: only the view knows the shape of its feed
  feed<Value = any>(name: string, listener: (value: Value) => void): () => void;

  /** Writes a variable of the instance. Rejects with the reason if the write is refused. */
  set(variable: string, value: unknown): Promise<void>;

  /** Performs an action on an entity of the instance, as in `perform("cells.4", "toggle")`. */
  perform(entity: string, action: string, args?: Record<string, unknown>): Promise<void>;

  /** Calls a `request` rule as this viewer. Gives parsed JSON, text, or null for an empty reply. */
  // biome-ignore lint/suspicious/noExplicitAny: only the view knows the shape of its replies
  request<Reply = any>(path: string, options?: RequestOptions): Promise<Reply>;

  /** The server's clock, in milliseconds since 1970. */
  now(): number;

  /** Loads a library that is shipped with the program. */
  library(name: "three"): Promise<typeof import("three")>;

  /** The address of a file in the pack's `view` folder. */
  url(file: string): string;

  /** Text that this browser keeps for this instance. */
  readonly storage: {
    get(key: string): string | null;
    set(key: string, value: string): void;
  };
}

export type CleanUp = () => void;

/** The default export of `view/view.js`. */
export type Mount = (element: HTMLElement, client: PackClient) => CleanUp | undefined | Promise<CleanUp | undefined>;
