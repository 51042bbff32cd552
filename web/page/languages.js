// How the editors colour C, IR and Lua. The colours themselves are in style.css.
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { classHighlighter } from "@lezer/highlight";

const ir = simpleMode({
  start: [
    { regex: /;.*/, token: "comment" },
    { regex: /[%@](?:"[^"]*"|[-\w.$]+)/, token: "variable" },
    { regex: /[!#][\w.]+|[-\w.$]+:/, token: "meta" },
    { regex: /"[^"]*"/, token: "string" },
    { regex: /(?:i\d+|ptr|void|float|double|label)\b/, token: "type" },
    { regex: /-?\d[\w.]*/, token: "number" },
    { regex: /\w+/, token: "keyword" },
  ],
  languageData: { commentTokens: { line: ";" } },
});

export function language(name) {
  return [StreamLanguage.define({ c, ir, lua }[name]), syntaxHighlighting(classHighlighter)];
}
