/** Keeps the keyboard's place while controls come and go. */

/** @param {Element} element */
function isUsable(element) {
  return element.getClientRects().length > 0 && !element.matches(":disabled");
}

/** The element of this view that has the focus. @param {Element} view */
function focusIn(view) {
  const root = view.getRootNode();
  return root instanceof ShadowRoot ? root.activeElement : null;
}

/**
 * Makes a change. If that takes away the control which had the focus, `heir` gets it.
 * @param {Element} view @param {() => void} change @param {() => HTMLElement | SVGElement | undefined} heir
 */
export function keepingFocus(view, change, heir) {
  const had = focusIn(view);
  change();
  const has = focusIn(view);
  if (had && !(has && isUsable(has))) heir()?.focus({ preventScroll: true });
}
