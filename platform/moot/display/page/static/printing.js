// On paper the page holds everything as it stood at the end. Afterwards it is as the reader left it.

function prepareToPrint(page) {
  addEventListener("beforeprint", () => {
    const { timeline, focus } = page;
    const { step } = timeline;
    printing = true;
    page.go(timeline.moves.length);
    const folded = [...document.querySelectorAll("details:not([open])")];
    for (const details of folded) details.open = true;
    const restore = () => {
      printing = false;
      for (const details of folded) details.open = false;
      page.go(step, focus);
    };
    addEventListener("afterprint", restore, { once: true });
  });
}
