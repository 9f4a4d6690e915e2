/**
 * Put a caption in a node, with the scene's colored words in their colors. It stays plain text.
 * @param {HTMLElement} node
 * @param {string} text
 * @param {Scene} scene
 * @param {boolean} dark
 */
export function fillCaption(node, text, { coloredWords, colors }, dark) {
  const colorOf = new Map(coloredWords);
  if (colorOf.size === 0) {
    node.textContent = text;
    return;
  }
  const escaped = [...colorOf.keys()].map((words) => words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const letter = "[\\p{L}\\p{N}_]";
  const wholeWords = new RegExp(`(?<!${letter})(${escaped.join("|")})(?!${letter})`, "u");
  const parts = text.split(wholeWords).map((part, i) => {
    if (i % 2 === 0) return part;
    const span = document.createElement("span");
    span.textContent = part;
    span.style.color = colors[colorOf.get(part) ?? 0][Number(dark)];
    return span;
  });
  node.replaceChildren(...parts);
}
