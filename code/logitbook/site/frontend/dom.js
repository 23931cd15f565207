// Small helpers for building the page's own controls.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", className: "lb-button", onclick }, text);

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A link to a section of the appendix on working in the page, from a chapter. */
export const helpLink = (section, text) => element("a", { href: `i-working.html#${section}`, target: "_blank" }, text);

/** Scroll this page alone. In a frame, scrollIntoView would move the page around it too. */
export function scrollUpTo(target) {
  const room = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  scrollBy(0, target.getBoundingClientRect().top - room);
}
