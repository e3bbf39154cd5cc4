// Links within the page: they open what they point to, and Back returns to the link.

/**
 * Opens the sections around what a link points to.
 * @param {string} hash
 */
function openAround(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let part = target?.closest("details"); part; part = part.parentElement?.closest("details"))
    part.open = true;
  return target;
}

/**
 * The browser keeps only an offset, which a section that opens above the link makes wrong. So the entry of
 * the history notes the link, and where on the screen it was.
 * @param {HTMLAnchorElement} link
 */
function rememberPlaceOf(link) {
  history.replaceState({ link: [...document.links].indexOf(link), top: link.getBoundingClientRect().top }, "");
}

function returnToPlace() {
  const link = document.links[history.state?.link];
  if (!link) return;
  // A link in a summary shows only while its section is closed.
  link.closest("summary")?.parentElement?.removeAttribute("open");
  requestAnimationFrame(() => scrollBy(0, link.getBoundingClientRect().top - history.state.top));
}

export function followLinks() {
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (!link) return;
    rememberPlaceOf(link);
    openAround(link.hash);
  });
  addEventListener("popstate", () => {
    openAround(location.hash);
    returnToPlace();
  });
  openAround(location.hash)?.scrollIntoView();
}
