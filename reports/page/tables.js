// Keeps a table's engine names on the screen, and says how many of its columns are out of sight.

/** @param {Element} table */
export function keepHeadingsInSight(table) {
  const frame = /** @type {HTMLElement} */ (table.parentElement);
  const head = /** @type {HTMLElement} */ (table.querySelector("thead"));
  const [corner, ...columns] = head.querySelectorAll("th");
  const sign = /** @type {HTMLElement} */ (corner.querySelector(".beyond"));

  const countColumns = () => {
    const boxes = columns.map((column) => column.getBoundingClientRect());
    const before = boxes.filter(({ left }) => left < corner.getBoundingClientRect().right - 1).length;
    const after = boxes.filter(({ right }) => right > frame.getBoundingClientRect().right + 1).length;
    sign.textContent = [before && `← ${before} more`, after && `${after} more →`].filter(Boolean).join(" ");
    frame.classList.toggle("continues", after > 0);
  };
  // CSS makes the headings stick only while the table needs no scrolling of its own.
  const moveHeadings = () => {
    const { top, height } = table.getBoundingClientRect();
    const covered = (document.querySelector("nav")?.offsetHeight ?? 0) - top;
    head.style.setProperty("--lag", `${Math.max(0, Math.min(covered, height - head.offsetHeight))}px`);
  };

  new ResizeObserver(() => {
    frame.classList.toggle("fits", table.clientWidth <= frame.clientWidth);
    countColumns();
  }).observe(frame);
  frame.addEventListener("scroll", countColumns);
  addEventListener("scroll", moveHeadings);
}
