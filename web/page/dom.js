import DOMPurify from "dompurify";

export const byId = (id) => document.getElementById(id);

/** An element whose string children are text, never markup. */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** The library escapes what it writes, but code in the console may give any markup. */
export function figure(html) {
  const options = {
    RETURN_DOM_FRAGMENT: true,
    FORBID_TAGS: ["style", "form", "a"],
    FORBID_ATTR: ["id", "name"],
  };
  return DOMPurify.sanitize(html, options);
}
