/** Make `old`'s children equal `fresh`'s in place, so that a control keeps its focus and pointer. */
export function morph(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, i) => {
    const mine = old.childNodes[i];
    if (!mine) old.append(node);
    else if (mine.isEqualNode(node)) return;
    else if (mine.nodeName !== node.nodeName || !node.attributes) mine.replaceWith(node);
    else {
      for (const { name, value } of node.attributes) mine.setAttribute(name, value);
      for (const name of mine.getAttributeNames()) if (!node.hasAttribute(name)) mine.removeAttribute(name);
      morph(mine, node);
    }
  });
}
